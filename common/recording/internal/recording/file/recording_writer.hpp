#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "recording/file/recording_output.hpp"

namespace tickwire::detail {

struct RecordingWriterOptions {
  /// Replace an existing file instead of refusing it.
  bool overwrite = false;
  /// The recording stops when more than this many bytes of ticks, or as many of keyframes, wait.
  std::size_t max_backlog = std::size_t{256} << 20;
  /// A frame goes to the disk when it has this many ticks, or its first has waited this long.
  std::size_t frame_ticks = 30;
  std::chrono::milliseconds frame_time{400};
  /// How long `finish` and the destructor wait for the disk.
  std::chrono::milliseconds finish_timeout{30'000};
};

/// Whether someone who reads from the start needs a keyframe.
enum class KeyframeUse {
  needed,     ///< The first snapshot, or the one after a skip or a rollback.
  skippable,  ///< It repeats the state at the tick that was last appended.
};

/// Writes a recording (recording_index.proto) from opaque bytes: whole length-delimited Records.
///
/// Compression and disk work run on a thread of its own, and only `finish` and the destructor wait
/// for it. After a failure `error` is set and further input is ignored; the file stays readable.
/// `backlog` and `error` may be called from any thread, the rest from one at a time.
class RecordingWriter {
 public:
  using Sink = std::function<void(std::string_view records)>;
  using Producer = std::function<void(const Sink&)>;

  /// Creates the file, or throws. `preamble` is all that comes before the first snapshot.
  RecordingWriter(const std::filesystem::path& path, std::string preamble,
                  const RecordingWriterOptions& options = {});
  /// Writes to `output`, which errors call `name`.
  RecordingWriter(std::unique_ptr<RecordingOutput> output, std::string name, std::string preamble,
                  const RecordingWriterOptions& options = {});
  /// Without `finish`, writes what is queued and leaves a file that reads as cut short.
  ~RecordingWriter();
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;

  /// Adds all the records of one tick. Ticks may skip, or go back after a `needed` keyframe.
  void append(std::uint64_t tick, std::string records);

  /// Adds a seek point: the whole state at `tick`. `produce` runs later, on the writer's thread, so
  /// it must own what it reads; `weight` is about how many bytes that is. It gives the sink its
  /// records in as many pieces as it likes. If it throws, the recording stops.
  void keyframe(std::uint64_t tick, KeyframeUse use, std::size_t weight, Producer produce);

  /// The bytes and weights that wait for the writer's thread. It falls to 0 after a failure too.
  std::size_t backlog() const;

  /// Why the recording stopped, in one line that names the file.
  std::optional<std::string> error() const;

  /// Adds the last records and the index, and waits until all is on the disk. Read `error` next.
  /// A second call does nothing.
  void finish(std::string last_records = {});

 private:
  class Queue;

  void close(std::optional<std::string> last_records);

  // Shared, because a thread that is stuck on a dead disk is left behind.
  std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

}  // namespace tickwire::detail
