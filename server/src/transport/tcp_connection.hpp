#pragma once

#include <memory>

#include "transport/connection.hpp"

namespace tickwire::detail {

/// A connection whose stream is the session's bytes and nothing else.
std::shared_ptr<Connection> make_tcp_connection(ConnectionOwner& owner,
                                                ConnectionLimiter::Permit permit,
                                                AdmissionControl& admission, Peer peer,
                                                ClientStream stream);

}  // namespace tickwire::detail
