// Stands in for http_connection.cpp when TICKWIRE_HTTP is off.
#include "../http_connection.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

bool http_is_built() { return false; }

std::shared_ptr<Connection> make_http_connection(ConnectionOwner&, Places::Place, const HttpPort&,
                                                 Peer, ClientStream) {
  throw Error(http_is_missing);
}

}  // namespace tickwire::detail
