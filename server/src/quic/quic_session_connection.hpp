#pragma once

#include <memory>

#include "quic/quic_port.hpp"
#include "transport/connection.hpp"
#include "web/web_site.hpp"

namespace tickwire::detail {

/// A session over QUIC, from a program or through WebTransport. `site` decides on browsers, and is
/// null if HTTP is off.
std::shared_ptr<Connection> make_quic_connection(ConnectionOwner& owner,
                                                 ConnectionLimiter::Permit permit,
                                                 AdmissionControl& admission, Peer peer,
                                                 QuicArrival arrival, const WebSite* site,
                                                 ClientSocket::executor_type executor);

}  // namespace tickwire::detail
