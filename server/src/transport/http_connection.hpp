// The HTTP port's connections, behind a header that is free of Beast.
#pragma once

#include <functional>
#include <memory>

#include "replication/send/executor.hpp"
#include "transport/connection.hpp"
#include "transport/reception.hpp"
#include "web/web_site.hpp"

namespace tickwire::detail {

/// What all the connections of an HTTP port share. It must outlast those that are open.
struct HttpPort {
  const WebSite& site;
  AdmissionControl& admission;
  Reception& reception;
  Executor disk;
  /// Takes a WebSocket, and starts it.
  std::function<void(const std::shared_ptr<Connection>&)> on_upgrade;
};

/// A connection that answers one request.
std::shared_ptr<Connection> make_http_connection(ConnectionOwner& owner,
                                                 ConnectionLimiter::Permit permit,
                                                 const HttpPort& port, Peer peer,
                                                 ClientStream stream);

}  // namespace tickwire::detail
