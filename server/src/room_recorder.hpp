#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "game.hpp"
#include "logging.hpp"
#include "recording_writer.hpp"
#include "seat.hpp"

namespace tickwire::v1 {
class Welcome;
}

namespace tickwire::detail {

/// Records a room: how it started, all that a spectator gets, every input with its outcome, and
/// what each player could see. A failure is logged, and stops only the recording.
class RoomRecorder {
 public:
  using Seats = std::map<PlayerId, Seat>;

  /// Creates the file, or throws.
  RoomRecorder(const RoomOptions& options, Game& game, const Origin& origin,
               const v1::Welcome& welcome, Logger log);

  void record_start(const Subscription& everything, const Seats& seats);
  /// The game has just run this tick, and its channels have a packed delta.
  void record_tick(const v1::Inputs& inputs, const Subscription& everything,
                   SnapshotCache& snapshots, const Seats& seats);
  /// The tick with these inputs threw.
  void record_failure(const v1::Inputs& inputs);
  /// Waits for the disk. Returns why the recording stopped early, if it did.
  std::optional<std::string> finish(CloseCode code, const std::string& reason);

  bool running() const { return running_; }
  /// Whether a room that skips nobody should wait for the disk.
  bool congested() const;

 private:
  std::string changed_views(const Seats& seats);
  void record_keyframe(KeyframeUse use, const Subscription& everything, const Seats& seats);

  Game& game_;
  Logger log_;
  std::uint64_t keyframe_interval_;
  std::uint64_t keyframe_tick_ = 0;
  std::unique_ptr<RecordingWriter> file_;
  bool running_ = true;
  TickWriter writer_;
  Outbox records_;
  // The players that the recording knows, with their entities.
  std::map<PlayerId, EntityId> known_;
  std::string last_records_;
};

}  // namespace tickwire::detail
