#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "cli/logging.hpp"
#include "live/game_replication.hpp"
#include "live/origin.hpp"
#include "live/seats.hpp"
#include "recording/file/recording_writer.hpp"

namespace tickwire::detail {

/// Records a room: how it started, all that a spectator gets, every input with its outcome, and
/// what each player could see. A failure is logged, and stops only the recording.
class RoomRecorder {
 public:
  /// Creates the file and records the start, or throws. The game, its replication and its seats
  /// must outlast it.
  RoomRecorder(const RoomOptions& options, const Game& game, GameReplication& replication,
               const Seats& seats, const Origin& origin, const v1::Welcome& welcome, Logger log);

  /// The game has just run a tick with these inputs, and its channels have a compact delta.
  void record_tick(std::span<const GameInput> inputs);
  /// The tick with these inputs threw.
  void record_failure(std::span<const GameInput> inputs) { last_records_ = inputs_record(inputs); }
  /// Waits for the disk. Returns why the recording stopped early, if it did.
  std::optional<std::string> finish(CloseCode code, const std::string& reason);

  bool running() const { return running_; }
  bool failed() const { return file_->error().has_value(); }
  /// Whether a room that skips nobody should wait for the disk.
  bool congested() const;

 private:
  /// A player as the recording has it.
  struct KnownPlayer {
    EntityId me;
    /// Those of the recorded groups that it sees.
    Subscription groups;
  };

  std::string inputs_record(std::span<const GameInput> inputs) const;
  std::string changed_views();
  void put_view_changes(std::string& out, PlayerId id, const GameReplication::View& seen);
  void record_keyframe(KeyframeUse use);

  const Game& game_;
  GameReplication& replication_;
  const Seats& seats_;
  Logger log_;
  std::uint64_t keyframe_interval_;
  std::uint64_t keyframe_tick_ = 0;
  std::unique_ptr<RecordingWriter> file_;
  bool running_ = true;
  Subscription whole_;
  boost::unordered_flat_map<PlayerId, KnownPlayer> known_;
  std::string last_records_;
};

}  // namespace tickwire::detail
