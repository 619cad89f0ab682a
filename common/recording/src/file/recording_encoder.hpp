#pragma once

#include <zstd.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "file/recording_format.hpp"
#include "recording/file/recording_output.hpp"
#include "recording/file/recording_writer.hpp"

struct XXH3_state_s;

namespace tickwire::detail {

/// Turns entries into markers and zstd frames. A frame stays in memory, compressed, until it ends,
/// because its marker comes first. So the output is only ever appended to.
class RecordingEncoder {
 public:
  /// Writes the signature and the preamble.
  RecordingEncoder(RecordingOutput& output, std::string_view preamble);

  /// Adds a tick to the open frame.
  void add_tick(std::uint64_t tick, std::string_view records);
  /// Ends the open frame, and writes the keyframe as a frame of its own.
  void add_keyframe(std::uint64_t tick, KeyframeUse use, const RecordingWriter::Producer& produce);
  std::size_t open_ticks() const { return static_cast<std::size_t>(marker_.sizes_size()); }
  /// Writes the open frame, if there is one.
  void end_frame();
  /// Writes the open frame, the ending and the index.
  void end_file(std::string_view last_records);

 private:
  void add_entry(v1::FrameMarker::Kind kind, std::uint64_t tick,
                 const RecordingWriter::Producer& produce);
  void add_entry(v1::FrameMarker::Kind kind, std::uint64_t tick, std::string_view records);
  void compress(std::string_view bytes, ZSTD_EndDirective directive);
  void write(std::string_view bytes);

  RecordingOutput& output_;
  std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> zstd_;
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> hash_;
  std::string scratch_;
  std::uint64_t offset_ = 0;
  std::uint32_t seed_ = 0;
  v1::RecordingIndex index_;

  // The open frame.
  v1::FrameMarker marker_;
  std::string frame_;
  std::size_t content_size_ = 0;
  std::uint64_t tick_ = 0;
};

}  // namespace tickwire::detail
