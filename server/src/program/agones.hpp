// Tells Agones, through the HTTP port of its sidecar, how a server is doing.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "cli/logging.hpp"

namespace tickwire::detail {

/// The port in AGONES_SDK_HTTP_PORT, if that is set. Throws UsageError if it is no port.
std::optional<std::uint16_t> agones_port(const Logger& log);

/// Thread-safe. Its own thread makes the calls, and repeats each until the sidecar has taken it.
/// Without a port it has no thread, and does nothing.
class Agones {
 public:
  /// Health is reported at each `interval` at which `ticking`, called on that thread, is true.
  Agones(std::optional<std::uint16_t> port, std::function<bool()> ticking, Logger log,
         std::chrono::milliseconds interval = std::chrono::seconds{2});
  Agones(const Agones&) = delete;
  Agones& operator=(const Agones&) = delete;
  ~Agones();

  /// The server can be allocated. It is said once, since saying it again would undo an allocation.
  void ready();
  /// The match is over. Waits for `stop`: Agones takes a process that exits by itself for a crash.
  void shutdown();
  /// The process has been told to end, so no further call is made.
  void stop();

 private:
  enum class Stage { starting, ready, over, stopped };

  void advance(Stage stage);
  void run();
  bool post(const char* path);

  std::optional<std::uint16_t> port_;
  std::function<bool()> ticking_;
  Logger log_;
  std::chrono::milliseconds interval_;
  // What was last logged of a failure that has not been mended.
  std::string failure_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Stage stage_ = Stage::starting;
  std::thread thread_;
};

}  // namespace tickwire::detail
