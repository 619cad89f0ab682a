#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "cli/logging.hpp"

namespace tickwire::detail {

/// The port in AGONES_SDK_HTTP_PORT, if that is set. Throws UsageError if it is no port.
std::optional<std::uint16_t> agones_port(const Logger& log);

/// The HTTP port of the Agones sidecar. A call blocks for up to two seconds. A failure is logged
/// once for as long as it lasts.
class AgonesSidecar {
 public:
  AgonesSidecar(std::uint16_t port, Logger log) : port_(port), log_(std::move(log)) {}

  /// Returns whether it was taken.
  bool post(const std::string& path) { return call("POST", path).has_value(); }
  /// That of the GameServer, such as Ready or Allocated. Nothing if it did not say.
  std::optional<std::string> state();

 private:
  std::optional<std::string> call(const std::string& method, const std::string& path);

  std::uint16_t port_;
  Logger log_;
  // By path.
  std::map<std::string, std::string> failures_;
};

}  // namespace tickwire::detail
