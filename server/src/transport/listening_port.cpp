#include "transport/listening_port.hpp"

#include <fcntl.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <tuple>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

tcp::acceptor listen_on(asio::io_context& io, const Address& address) {
  try {
    const auto found = tcp::resolver{io}.resolve(address.host, std::to_string(address.port),
                                                 tcp::resolver::numeric_service);
    // A name such as localhost often has an IPv6 address too, even where IPv6 is switched off.
    const auto v4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
      return entry.endpoint().address().is_v4();
    });
    return {io, (v4 == found.end() ? found.begin() : v4)->endpoint()};
  } catch (const boost::system::system_error& error) {
    throw Error(cannot_listen(address.authority(), error.code()));
  }
}

}  // namespace

ListeningPort::ListeningPort(asio::io_context& io, const std::string& where) : acceptor(io) {
  if (where == "off") return;
  acceptor = listen_on(io, Address::parse_listener(where));
  keep_from_child_processes(acceptor.native_handle());
  address = address_of(acceptor.local_endpoint());
  loopback = counted_address(acceptor.local_endpoint().address()).empty();
}

void ListeningPort::close() {
  boost::system::error_code ignored;
  std::ignore = acceptor.close(ignored);
  arrived.reset();
}

std::string cannot_listen(const std::string& where, boost::system::error_code error) {
  const bool in_use = error == asio::error::address_in_use;
  return "cannot listen on " + where + ": " + error.message() +
         (in_use ? "; stop what uses that port, or choose another (0 picks a free one)" : "");
}

void keep_from_child_processes(int socket) { ::fcntl(socket, F_SETFD, FD_CLOEXEC); }

bool prepare_socket(ClientSocket& socket) {
  keep_from_child_processes(socket.native_handle());
  boost::system::error_code error;
  std::ignore = socket.non_blocking(true, error);
  if (!error) std::ignore = socket.set_option(tcp::no_delay{true}, error);
#ifdef TCP_NOTSENT_LOWAT
  // Without it the kernel hides minutes of backlog from the session's cap. It is only an aid, so a
  // kernel that refuses it is no reason to refuse the client.
  constexpr int unsent_bytes = 128 << 10;
  ::setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes,
               sizeof unsent_bytes);
#endif
#ifdef TCP_CONGESTION
  // Cubic takes every loss for congestion. A kernel without BBR keeps its default.
  constexpr std::string_view algorithm = "bbr";
  ::setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_CONGESTION, algorithm.data(),
               algorithm.size());
#endif
  return !error;
}

}  // namespace tickwire::detail
