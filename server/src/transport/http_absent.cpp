// Stands in for http_connection.cpp when TICKWIRE_HTTP is off.
#include "tickwire/error.hpp"
#include "transport/http_connection.hpp"

namespace tickwire::detail {

bool http_is_built() { return false; }

std::shared_ptr<Connection> make_http_connection(ConnectionOwner&, ConnectionLimiter::Permit,
                                                 const HttpPort&, Peer, ClientStream) {
  throw Error(http_is_missing);
}

}  // namespace tickwire::detail
