// What the HTTP port reports of a server.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/session/feed.hpp"

namespace tickwire::detail {

struct RoomStatus {
  enum class Phase { starting, running, held, stopping };

  std::string name;
  Phase phase = Phase::starting;
  /// Its thread has not come back to it for too long.
  bool stalled = false;
  std::optional<double> tick_rate;
  std::uint64_t ticks = 0;
  std::size_t entities = 0;
  std::size_t clients = 0;
  std::size_t players = 0;
  /// The share of about the last second that went into its ticks.
  double load = 0;
  std::size_t thinned_clients = 0;
  /// The median and the largest among its clients.
  Seconds usual_lag{};
  Seconds worst_lag{};
  FileHealth save = FileHealth::off;
  FileHealth recording = FileHealth::off;
  /// A list of rooms leaves these two out. The latest, oldest first.
  std::vector<std::chrono::nanoseconds> tick_times;
  /// The mean of one tick, in about the last second that had any.
  std::map<std::string, Seconds> system_times;
};

/// Asked only on the listener's thread.
class StatusSource {
 public:
  /// `stalled` means that it has rooms, and that they all have stalled.
  enum class Health { running, held, stalled, stopping };

  virtual Health health() const = 0;
  /// While it is stopping, it may still take clients in order to tell them how its room ended.
  virtual bool takes_clients() const = 0;
  /// In the order of their names.
  virtual std::vector<RoomStatus> rooms() const = 0;
  /// An empty name means the default room.
  virtual std::optional<RoomStatus> room(std::string_view name) const = 0;
  /// In Prometheus's text format.
  virtual std::string metrics() = 0;

 protected:
  ~StatusSource() = default;
};

}  // namespace tickwire::detail
