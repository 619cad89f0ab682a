#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "cli/logging.hpp"
#include "game/game.hpp"
#include "recording/save/save_slot.hpp"

namespace tickwire::detail {

/// Copies a room on its own thread, and writes the copy on another.
class RoomSaver {
 public:
  /// Throws now what would otherwise fail the first save: a component that the schema does not
  /// have. The game must outlast it.
  RoomSaver(std::unique_ptr<SaveSlot> slot, const RoomOptions& options, const Game& game,
            Logger log);

  /// Whether the interval has passed by that tick, and the last save is on the disk.
  bool due(std::uint64_t tick) const;
  /// With an `obstacle`, the save fails for that reason. A failure is logged, and leaves the
  /// previous save in place.
  void save(std::string room, const std::optional<std::string>& obstacle);
  void wait_for_disk() const;
  /// Waits for the disk, and leaves the file to others. Returns why the last save failed.
  std::optional<std::string> finish();

  std::uint64_t failures() const { return failures_; }
  /// Whether the last save to have ended has failed.
  bool failing() const { return failing_; }

 private:
  using Outcome = std::optional<std::string>;

  Outcome report(std::uint64_t tick, Outcome failure);

  std::unique_ptr<SaveSlot> slot_;
  const Game& game_;
  std::string path_;
  Logger log_;
  std::uint64_t interval_;
  std::uint64_t saved_tick_;
  std::atomic<std::uint64_t> failures_ = 0;
  std::atomic<bool> failing_ = false;
  // Last, since its destructor waits for the thread that uses the others.
  std::shared_future<Outcome> last_;
};

}  // namespace tickwire::detail
