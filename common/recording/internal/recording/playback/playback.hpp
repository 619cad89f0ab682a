// Plays a recording through a WireMirror, so it needs no game types.
//
// A seek plays from a keyframe on a scratch mirror, and hands the result to the visible one as a
// snapshot: its ChangeLog is then exactly the difference. To play as a player, the whole world is
// played on one mirror, and an excerpt of the groups in that player's views is sent to a second.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "recording/file/recording_file.hpp"
#include "recording/playback/recorded_players.hpp"
#include "replication/receive/wire_mirror.hpp"
#include "replication/send/mirror_excerpt.hpp"

namespace tickwire::detail {

/// The groups with these numbers that `state` has.
std::vector<const Group*> groups_among(const WireState& state, const std::set<GroupId>& numbers);

/// How a playback came to its tick.
struct Move {
  /// The mirror was begun afresh, so the log has every entity as created: at the first tick, and
  /// where ids may mean other entities than before.
  bool replaced = false;
  /// The mirror that was replaced, if it was sound.
  std::unique_ptr<WireMirror> previous;
  /// The first tick whose events were missed. They go up to this one.
  std::optional<std::uint64_t> missed_from;
  /// The tick from which the recording client's room was rolled back.
  std::optional<std::uint64_t> rolled_back_from;
};

class Playback {
 public:
  /// Stands before the first tick. With `player` (see `find_player`), it has only the ticks and the
  /// state that the player was sent. Throws as RecordingFile does.
  explicit Playback(const std::filesystem::path& path, std::string_view player = {},
                    MemoryLimit limit = {});
  /// The same for a player of the file's roster, which spares reading that again. It plays only the
  /// stretch from that player's first tick to its last.
  Playback(const std::filesystem::path& path, std::uint32_t player, const Attendance& attendance);

  RecordingFile& file() { return file_; }
  const RecordingFile& file() const { return file_; }
  /// The player whose view this is, or 0.
  std::uint32_t player() const { return player_; }
  /// The ticks at its start and at its end. Throws if the file has no whole tick.
  Attendance::Span range();

  /// Where it stands. A client's recording follows its room through a restart at another rate.
  double tick_rate() const {
    return changed_tick_rate_ > 0 ? changed_tick_rate_ : file_.welcome().tick_rate();
  }

  /// Goes to the next tick, past any damage. At the end it returns false. Throws if the file
  /// needs more than the memory limit.
  bool step();
  /// Goes to the last tick at or before `tick` that it can play, or else to the first. Throws if
  /// there is none, or if what it must play to get there is not valid; the state is then as it was.
  void seek(std::uint64_t tick);
  /// The damage that was passed since the last call.
  std::vector<RecordingDamage> take_damage();

  /// Whether it has been at a tick. What follows holds only then.
  bool started() const { return tick_.has_value(); }
  /// False if it has lost its state, because the file ended after a tick that was not valid.
  bool sound() const { return shown().started(); }
  std::uint64_t tick() const { return tick_.value_or(0); }
  const WireMirror& mirror() const { return shown(); }
  const WireState& state() const { return shown().state(); }
  /// What the last step or seek did, with that tick's events. A player's has `me` and `acked`.
  const ChangeLog& changes() const { return shown().changes(); }
  const Move& move() const { return move_; }
  /// Whether the state is the whole world.
  bool complete() const { return complete_ && !view_; }
  /// The tick as the file has it.
  const RecordedTick& recorded() const { return recorded_; }
  const RecordedPlayers& players() const { return players_; }
  /// The tick's inputs. For a player: its own, since its tick before. Once `step` has returned
  /// false, those that no tick shows.
  const v1::Inputs& inputs() const { return inputs_; }

 private:
  WireMirror& shown() const { return view_ ? *view_ : *world_; }
  std::unique_ptr<WireMirror> new_mirror() const;
  void choose_player(const std::filesystem::path& path, std::string_view player);
  void take_view_of(std::uint32_t player, const Attendance& attendance);
  void play(WireMirror& mirror, RecordedTick tick);
  bool step_world();
  std::unique_ptr<WireMirror> play_to(std::uint64_t keyframe, std::uint64_t tick);
  std::unique_ptr<WireMirror> play_with_events(std::uint64_t tick);
  void replace(std::unique_ptr<WireMirror>& mirror);
  void clear_inputs();
  void take_inputs(const v1::Inputs& inputs);
  const v1::View& recorded_view() const;
  void send_view(bool snapshot);
  void show_view(bool snapshot);
  void arrive();

  RecordingFile file_;
  std::uint32_t player_ = 0;
  std::optional<Attendance> attendance_;
  bool only_while_attending_ = false;
  std::unique_ptr<WireMirror> world_;
  // Only for a player of a server's recording. The excerpt is null unless it has had every delta.
  std::unique_ptr<MirrorExcerpt> excerpt_;
  std::unique_ptr<WireMirror> view_;

  // Where the file stands.
  RecordedTick recorded_;
  RecordedPlayers players_;
  std::uint32_t history_ = 0;
  double changed_tick_rate_ = 0;
  bool complete_ = false;

  // What was last shown.
  std::optional<std::uint64_t> tick_;
  std::uint32_t shown_history_ = 0;
  std::uint64_t acked_ = 0;
  Move move_;
  v1::Inputs inputs_;
  std::size_t input_bytes_ = 0;
  std::vector<RecordingDamage> damage_;
};

}  // namespace tickwire::detail
