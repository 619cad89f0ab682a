#pragma once

#include <memory>

#include "connection.hpp"

namespace tickwire::detail {

/// A connection whose stream is the session's bytes and nothing else.
std::shared_ptr<Connection> make_tcp_connection(ConnectionOwner& owner, Places::Place place,
                                                Gate& gate, Peer peer, ClientStream stream);

}  // namespace tickwire::detail
