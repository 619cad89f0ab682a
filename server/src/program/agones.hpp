// Takes a server through the life cycle of an Agones GameServer: Ready, Allocated and Shutdown.
//
// Agones may delete or hand out a pod that is Ready, and never touches one that is Allocated. So a
// pod allocates itself if a client comes first, and an allocated one has to end itself.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "program/agones_sidecar.hpp"

namespace tickwire::detail {

struct AgonesOptions {
  /// Every container of a pod is told of the sidecar, and only one may talk to it.
  bool wanted = false;
  /// An allocated server that has not been busy for this long is stopped. Zero is never.
  std::chrono::milliseconds idle_time = std::chrono::minutes{5};
  /// Between reports of health, and between looks at the pod's state.
  std::chrono::milliseconds interval = std::chrono::seconds{2};
};

/// Thread-safe. Its own thread makes the calls, and repeats each until the sidecar has taken it.
/// Without a port it has no thread, and does nothing.
class Agones {
 public:
  struct Activity {
    /// Health is reported only while this holds.
    bool ticking = false;
    /// How many clients have been let in so far.
    std::uint64_t entries = 0;
    /// It has a client, or runs a match that will end by itself.
    bool busy = false;
  };

  /// Both functions are called on that thread. `stop_server` must lead to `shutdown`.
  Agones(std::optional<std::uint16_t> port, const AgonesOptions& options,
         std::function<Activity()> activity, std::function<void()> stop_server, Logger log);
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
  using Clock = std::chrono::steady_clock;
  enum class Stage { starting, ready, over, stopped };

  void advance(Stage stage);
  void run(AgonesSidecar sidecar);
  void follow_match(AgonesSidecar& sidecar, const Activity& activity);

  AgonesOptions options_;
  std::function<Activity()> activity_;
  std::function<void()> stop_server_;
  Logger log_;

  // Only for its thread.
  Clock::time_point next_look_;
  Clock::time_point last_needed_;
  std::uint64_t entries_ = 0;
  bool told_ready_ = false;
  bool allocated_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  Stage stage_ = Stage::starting;
  std::thread thread_;
};

}  // namespace tickwire::detail
