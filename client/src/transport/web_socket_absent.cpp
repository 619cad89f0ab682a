// Stands in for web_socket_layer.cpp when TICKWIRE_HTTP is off.
#include "transport/web_socket_layer.hpp"

namespace tickwire::detail {

bool web_sockets_are_built() { return false; }

std::unique_ptr<WebSocketLayer> make_web_socket_layer(TransportStream&) { return nullptr; }

}  // namespace tickwire::detail
