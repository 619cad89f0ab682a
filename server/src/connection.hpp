#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <tuple>

#include "session.hpp"

namespace tickwire::detail {

/// An accepted socket, whatever it carries. It lives on the thread of the ticks.
class Connection {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using ErrorCode = boost::system::error_code;

  virtual ~Connection() = default;

  virtual void start() = 0;
  /// Writes what its session has waiting, if the socket has room.
  virtual void flush() = 0;
  virtual void check_time(TimePoint now) = 0;
  /// Drops it at once. A second call does nothing.
  virtual void close() = 0;
  virtual bool closed() const = 0;

 protected:
  /// Sets the options that a session's socket needs, and returns false if it cannot.
  static bool prepare(Socket& socket) {
    ErrorCode error;
    std::ignore = socket.non_blocking(true, error);
    if (!error) std::ignore = socket.set_option(boost::asio::ip::tcp::no_delay{true}, error);
#ifdef TCP_NOTSENT_LOWAT
    // Without it the kernel hides minutes of backlog from the session's cap. It is only an aid, so
    // a kernel that refuses it is no reason to refuse the client.
    constexpr int unsent_bytes = 128 << 10;
    ::setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes,
                 sizeof unsent_bytes);
#endif
    return !error;
  }
};

}  // namespace tickwire::detail
