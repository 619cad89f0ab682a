// The HTTP port's connections, behind a header that is free of Beast.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "connection.hpp"
#include "tick_writer.hpp"
#include "web_site.hpp"

namespace tickwire::detail {

/// What all the connections of an HTTP port share. It must outlast those that are open.
struct HttpPort {
  const WebSite& site;
  Feed& feed;
  SessionLimits limits;
  Logger log;
  Executor disk;
  /// Runs once for each request's connection, as it closes or becomes a WebSocket.
  std::function<void()> on_request_closed;
  /// Takes a WebSocket, and starts it.
  std::function<void(std::shared_ptr<Connection>)> on_upgrade;
  std::function<void()> on_web_socket_closed;
};

/// A connection that answers one request.
std::shared_ptr<Connection> make_http_connection(Connection::Socket socket, std::string peer,
                                                 const HttpPort& port);

}  // namespace tickwire::detail
