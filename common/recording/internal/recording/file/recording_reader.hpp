#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// A stretch of a recording that cannot be trusted.
struct RecordingDamage {
  /// False if only a skippable keyframe or the index was hit, so that reading goes on unbroken.
  bool ticks_lost = false;
  /// The last tick that was read before it, if any.
  std::optional<std::uint64_t> after_tick;
  /// If ticks were lost: the tick of the snapshot that comes next, if there is one.
  std::optional<std::uint64_t> resumes_at;
  /// One line that names the file and the ticks.
  std::string message;
};

/// One step through a recording.
struct RecordingEntry {
  enum class Kind {
    tick,      ///< What was given to `append`.
    snapshot,  ///< A keyframe to apply: a needed one, or the first after a seek or lost ticks.
    keyframe,  ///< One that repeats the state so far. Only with `all_keyframes`.
    ending,    ///< What was given to `finish`. It has no tick.
    damage,    ///< See `damage`. It has no tick and no records.
  };

  Kind kind = Kind::tick;
  std::uint64_t tick = 0;
  /// Whole length-delimited Records that passed their checksum.
  std::string records;
  RecordingDamage damage;
};

/// What a recording holds, from its index or else from its markers.
struct RecordingSummary {
  /// The ticks at the start and at the end of the file. Meaningless if `tick_count` is 0.
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = 0;
  /// Ticks and needed keyframes.
  std::uint64_t tick_count = 0;
  /// The tick of each keyframe, in the order of the file.
  std::vector<std::uint64_t> keyframes;
};

struct RecordingReaderOptions {
  /// Also check and hand out the keyframes that could be skipped.
  bool all_keyframes = false;
  MemoryLimit limit;
};

/// Reads what a `RecordingWriter` wrote, as far as the file went when it was opened. It holds one
/// frame at a time: a few MiB, or one large tick or keyframe of at most 512 MiB.
class RecordingReader {
 public:
  /// Throws if the file is missing, is no recording, is too new or has no intact preamble.
  explicit RecordingReader(const std::filesystem::path& path, RecordingReaderOptions options = {});
  ~RecordingReader();
  RecordingReader(RecordingReader&&) noexcept;
  RecordingReader& operator=(RecordingReader&&) noexcept;

  const std::string& preamble() const;
  std::uint64_t file_size() const;
  /// How many bytes of the file lie behind the reader, for showing progress.
  std::uint64_t position() const;
  /// False if the file was cut short or is still being written.
  bool complete() const;
  /// The first call walks the markers if the file has no index. It does not move the reader.
  const RecordingSummary& summary();

  /// The next entry, or nothing at the end of the file. Throws at one that is past the limit.
  std::optional<RecordingEntry> next();

  /// Moves to the last intact keyframe at or before `tick`, which `next` then gives as a snapshot,
  /// and returns its tick. If a rollback made `tick` happen twice, the later one counts. Without
  /// such a keyframe it returns nothing and does not move.
  std::optional<std::uint64_t> seek(std::uint64_t tick);
  /// Moves back to where it was when it was opened.
  void rewind();

 private:
  class Cursor;
  std::unique_ptr<Cursor> cursor_;
};

}  // namespace tickwire::detail
