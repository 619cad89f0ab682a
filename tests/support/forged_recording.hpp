#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "file/recording_format.hpp"

namespace tickwire::test {

/// Writes a recording whose checksums are all right, whatever it holds or claims.
class ForgedRecording {
 public:
  /// Adds a frame, with one entry for each of the ticks from `tick` on. The first frame is the
  /// preamble. The fields that `lies` has replace those of the true marker.
  void add_frame(v1::FrameMarker::Kind kind, std::uint64_t tick,
                 std::span<const std::string> entries, const v1::FrameMarker& lies = {});
  /// Adds a marker, and then `frame` as it is.
  void add_marked(const v1::FrameMarker& marker, std::string_view frame);
  /// Adds the index. The fields that `lies` has replace those of the true one.
  void add_index(const v1::RecordingIndex& lies = {});

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_ = detail::container::signature();
  std::uint32_t seed_ = 0;
  v1::RecordingIndex index_;
};

/// A message's bytes after their length, as streams and recordings have them.
std::string framed(std::string_view body);

}  // namespace tickwire::test
