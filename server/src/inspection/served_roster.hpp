#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "cli/logging.hpp"
#include "recording/playback/recorded_players.hpp"

namespace tickwire::detail {

/// The players of a served recording who were sent any tick. To know them takes reading the whole
/// file, so that is done in slices, once somebody asks, and again if the file's size has changed.
class ServedRoster {
 public:
  using Clock = std::chrono::steady_clock;

  ServedRoster(std::string file, Logger log) : file_(std::move(file)), log_(std::move(log)) {}

  /// Those of the last reading that has ended. It begins another if one is due.
  const Roster& known();
  /// Those of the file as it is, however long that takes.
  const Roster& current();

  bool reading() const { return reader_.has_value(); }
  void read_until(Clock::time_point until);

 private:
  void begin_if_changed();

  std::string file_;
  Logger log_;
  Roster roster_;
  std::optional<RosterReader> reader_;
  std::optional<std::uintmax_t> size_;
  Clock::time_point due_at_;
};

}  // namespace tickwire::detail
