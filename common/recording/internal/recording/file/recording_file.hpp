// A recording as the Records of recording.proto, a tick at a time. It keeps no state of the world.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recording/file/recording_reader.hpp"
#include "schema/wire/wire_schema.hpp"
#include "tickwire/v1/recording.pb.h"

namespace tickwire::detail {

/// The bodies of whole frames that lie end to end. Throws if the last is cut, or if they are too
/// many.
std::vector<std::string_view> split_frames(std::string_view frames, MemoryLimit limit = {});

/// All the records of one tick.
struct RecordedTick {
  std::uint64_t tick = 0;
  /// Its pieces are a whole state, and its views start from nothing.
  bool snapshot = false;
  v1::Inputs inputs;
  v1::Views views;
  v1::History history;
  /// Each is the body of a Record, and equally of a ServerMessage, that holds a Tick.
  std::vector<std::string_view> pieces;
  /// What the pieces point into.
  std::shared_ptr<const std::string> records;
};

/// How a recording was finished.
struct RecordedEnding {
  v1::Close close;
  /// Those of a tick that threw.
  v1::Inputs inputs;
};

class RecordingFile {
 public:
  /// Throws if the file is missing, is no recording or is too new. Every error names the file.
  explicit RecordingFile(const std::filesystem::path& path, MemoryLimit limit = {});

  const std::string& name() const { return name_; }
  const MemoryLimit& limit() const { return limit_; }
  const v1::RecordingHeader& header() const { return header_; }
  const v1::Welcome& welcome() const { return welcome_; }
  /// The types of the state and the events, of the recorded commands, and of what was posted.
  const WireSchema& schema() const { return schema_; }
  const WireSchema& command_types() const { return command_types_; }
  const WireSchema& posted_types() const { return posted_types_; }
  bool made_by_client() const { return header_.origin() == v1::RecordingHeader::ORIGIN_CLIENT; }
  /// The scene's text or the save's bytes.
  std::string start() const;
  const RecordingSummary& summary() { return reader_.summary(); }
  std::uint64_t size() const { return reader_.file_size(); }
  /// How many bytes lie behind, for showing progress.
  std::uint64_t position() const { return reader_.position(); }

  /// The tick that `next` will give, or null at the end.
  const RecordedTick* peek();
  std::optional<RecordedTick> next();
  /// Moves to the last snapshot or keyframe at or before `tick`, or else to the start.
  void seek(std::uint64_t tick);
  /// Passes over ticks until a snapshot or keyframe.
  void skip_to_snapshot();

  /// The damage that `next` has passed since the last call.
  std::vector<RecordingDamage> take_damage() { return std::exchange(damage_, {}); }
  /// Set once the end is reached, unless that is cut or damaged.
  const std::optional<RecordedEnding>& ending() const { return ending_; }
  /// If the file has no index: a line that says so, and how far it goes.
  std::optional<std::string> cut_short();
  /// The bytes of the keyframes that were passed over, before compression.
  std::uint64_t keyframe_bytes() const { return keyframe_bytes_; }

 private:
  void read_preamble();
  void read_entry(RecordingEntry entry);

  std::string name_;
  MemoryLimit limit_;
  RecordingReader reader_;
  v1::RecordingHeader header_;
  v1::Welcome welcome_;
  WireSchema schema_;
  WireSchema command_types_;
  WireSchema posted_types_;

  std::optional<RecordedTick> ahead_;
  // Damage counts as passed only when the tick behind it is taken.
  std::vector<RecordingDamage> damage_ahead_;
  std::vector<RecordingDamage> damage_;
  std::optional<RecordedEnding> ending_;
  bool skipping_ = false;
  std::uint64_t keyframe_bytes_ = 0;
};

}  // namespace tickwire::detail
