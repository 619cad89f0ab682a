#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/room_options.hpp"

namespace tickwire {

/// What a server allows its clients.
struct ServerLimits {
  /// Further clients wait until a connection closes.
  std::size_t connections = std::numeric_limits<std::size_t>::max();
  /// The largest message that a client may send.
  std::size_t message_bytes = std::size_t{1} << 20U;
  /// How long a new connection has to say hello, or to make its HTTP request.
  std::chrono::milliseconds handshake_time{10'000};
  /// How long a client may show no sign of life.
  std::chrono::milliseconds idle_time{30'000};
  /// How long a closing connection may stall, and how long a stopped server waits for its clients.
  std::chrono::milliseconds drain_time{5'000};
};

/// Where a server listens, what room it hosts and how it logs.
struct ServerOptions {
  /// `host:port`, where port 0 picks a free one, or `off`.
  std::string listen = "127.0.0.1:7777";
  /// The same, for HTTP: the viewer, WebSocket clients, `/healthz` and `/stats`.
  std::string http = "off";
  /// Names by which HTTP clients may know the server, besides localhost, IP addresses and the name
  /// in `http`. `*` is any.
  std::vector<std::string> allowed_hosts;
  /// Other sites whose pages may connect, such as `https://example.com`. `*` is any.
  std::vector<std::string> allowed_origins;
  /// Served under `/play/` in place of the simulation's page, and read anew for each request.
  std::string page_folder;
  RoomOptions room;
  ServerLimits limits;
  /// trace, debug, info, warning, error, critical or off.
  std::string log_level = "info";
  /// Takes the log in place of stderr. It is called from any thread, but from one at a time.
  std::function<void(std::string_view level, std::string_view message)> on_log;
};

}  // namespace tickwire
