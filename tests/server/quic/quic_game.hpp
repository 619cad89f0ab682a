#pragma once

#include "server/admission/guarded_game.hpp"
#include "server/web/web_peer.hpp"

namespace tickwire::test {

inline ServerOptions with_quic(ServerOptions options = {}) {
  options.http = "127.0.0.1:0";
  options.quic = true;
  return options;
}

inline std::string udp_address(RunningServer& server) {
  return "udp://127.0.0.1:" + std::to_string(server->port());
}

inline double metric_of(RunningServer& server, const std::string& name) {
  const std::string text = http_get(server->http_port(), "/metrics").body;
  const std::string line = "\ntickwire_" + name + " ";
  return std::stod(text.substr(text.find(line) + line.size()));
}

inline bool metric_reaches(RunningServer& server, const std::string& name, double value) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (metric_of(server, name) != value) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

}  // namespace tickwire::test
