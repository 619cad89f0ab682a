// A client's WebSocket, behind a header that is free of Beast.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <functional>
#include <memory>
#include <string>

#include "net/address.hpp"
#include "net/stream.hpp"

namespace tickwire::detail {

using TransportSocket =
    boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;
using TransportStream = Stream<TransportSocket>;

/// Carries a stream of bytes in binary messages. Each handler must keep the layer and its stream
/// alive. One read and one write may be under way at a time.
class WebSocketLayer {
 public:
  using Handler = std::function<void(boost::system::error_code, std::size_t)>;

  virtual ~WebSocketLayer() = default;

  /// On a connected stream. `done` gets one line that says why it failed, or an empty one.
  virtual void open(const Address& address, std::function<void(std::string failure)> done) = 0;
  /// An orderly end is reported as the end of a file.
  virtual void read_some(boost::asio::mutable_buffer buffer, Handler done) = 0;
  virtual void write(boost::asio::const_buffer bytes, Handler done) = 0;
  /// Says that nothing more will be written. A second call does nothing.
  virtual void end(std::function<void()> done) = 0;
};

bool web_sockets_are_built();
std::unique_ptr<WebSocketLayer> make_web_socket_layer(TransportStream& stream);

}  // namespace tickwire::detail
