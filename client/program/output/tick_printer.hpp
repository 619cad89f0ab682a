#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// What a subcommand has to say about a tick besides its changes.
struct TickRemarks {
  void add_skip(std::uint64_t missed_from);
  void add_rollback(std::uint64_t from_tick, const std::vector<std::uint64_t>& lost_commands);

  /// For JSON: more members of the line, each with a comma before it: `, "inputs": []`.
  std::string members;
  /// For a person: lines that are always shown.
  std::vector<std::string> lines;
};

/// Prints ticks with `write_output`. It does not flush.
class TickPrinter {
 public:
  virtual ~TickPrinter() = default;

  /// A line that only a person sees, such as a heading. It may hold users' text.
  virtual void say(std::string_view line) = 0;
  /// For the ticks that follow. A room can come back from a restart at another rate.
  virtual void set_tick_rate(double) {}
  /// `state` is as `log` left it.
  virtual void print(const WireState& state, const ChangeLog& log, const TickRemarks& remarks) = 0;
  /// Call it after the last tick.
  virtual void finish(const WireState& state) = 0;
};

/// One line of JSON a tick. With `only`, other entities are left out.
std::unique_ptr<TickPrinter> json_tick_printer(EntityId only = {});

/// A few lines for each second of the game: arrivals, departures, events, and changes that are not
/// steady motion. With `all`, everything. With `only`, every change of that entity.
std::unique_ptr<TickPrinter> text_tick_printer(bool all, EntityId only = {});

}  // namespace tickwire::detail
