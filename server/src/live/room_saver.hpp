#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <string>

#include "cli/logging.hpp"
#include "game/game.hpp"

namespace tickwire::detail {

/// Copies a room on its own thread, and writes the copy on another.
class RoomSaver {
 public:
  /// Throws now what would otherwise fail the first save: a missing folder, or a component that
  /// the schema does not have.
  RoomSaver(const RoomOptions& options, const Game& game, Logger log);

  /// Whether the interval has passed and the last save is on the disk.
  bool due(std::uint64_t tick) const;
  /// A failure is logged, and leaves the previous save in place.
  void save(const Game& game, std::string room);
  /// Waits for the disk. Returns why the last save failed, if it did.
  std::optional<std::string> finish();

 private:
  using Outcome = std::future<std::optional<std::string>>;

  std::string path_;
  Logger log_;
  std::uint64_t interval_;
  std::uint64_t saved_tick_;
  Outcome last_;
};

}  // namespace tickwire::detail
