// What Beast needs, besides reading and writing, to run a WebSocket over a Stream.
#pragma once

#include <boost/beast/websocket/teardown.hpp>

#include "net/stream.hpp"

namespace tickwire::detail {

template <class Socket, class Handler>
void async_teardown(boost::beast::role_type role, Stream<Socket>& stream, Handler&& handler) {
  stream.end_tls();
  // Beast would not take a class that derives from it for a socket.
  boost::asio::basic_stream_socket<boost::asio::ip::tcp, typename Socket::executor_type>& socket =
      stream.socket();
  boost::beast::websocket::async_teardown(role, socket, std::forward<Handler>(handler));
}

template <class Socket>
void beast_close_socket(Stream<Socket>& stream) {
  stream.close();
}

}  // namespace tickwire::detail
