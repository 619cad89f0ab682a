#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tickwire/simulation.hpp"

namespace tickwire {

struct VerifyOptions {
  /// Stop after this tick, instead of at the end.
  std::optional<std::uint64_t> to;
  /// Saves the room there, unless an earlier tick differs. An existing file is refused unless
  /// `overwrite` is set.
  std::string save;
  bool overwrite = false;
  /// Runs after each tick and for the starting state, before they are compared.
  std::function<void(const Room&)> on_tick;
  /// As in RoomOptions. It need not be the number that the recording was made with.
  std::size_t threads = 0;
};

/// What came of running a recorded game again. It is true if nothing differed.
struct Verification {
  std::uint64_t first_tick = 0;
  /// The first tick that differs, or else the last one that was run.
  std::uint64_t tick = 0;
  /// How that tick differs, a line each: entity and field, an input's outcome, an event, a view.
  std::vector<std::string> differences;
  /// What is worth knowing and is no difference. A different build comes first.
  std::vector<std::string> notes;

  explicit operator bool() const { return differences.empty(); }
  /// The notes, and then the differences or that there are none, a line each.
  friend std::ostream& operator<<(std::ostream& out, const Verification& verification);
};

/// Runs the game again from a server's recording, with its start, settings, seed and inputs, and
/// compares every tick. Throws if the file is unreadable, is of another game, was made by a client
/// or has lost ticks to damage.
[[nodiscard]] Verification verify(const Simulation& simulation,
                                  const std::filesystem::path& recording,
                                  const VerifyOptions& options = {});

}  // namespace tickwire
