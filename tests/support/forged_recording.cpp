#include "forged_recording.hpp"

#include <zstd.h>

namespace tickwire::test {

namespace container = detail::container;

void ForgedRecording::add_frame(v1::FrameMarker::Kind kind, std::uint64_t tick,
                                std::span<const std::string> entries, const v1::FrameMarker& lies) {
  v1::FrameMarker marker;
  std::string content;
  for (const std::string& entry : entries) {
    marker.add_tick_steps(marker.sizes().empty() ? tick : 1);
    marker.add_sizes(static_cast<std::uint32_t>(entry.size()));
    marker.add_checksums(container::checksum(entry));
    content += entry;
  }
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), 1));
  marker.set_kind(kind);
  marker.set_size(frame.size());
  marker.set_ordinal(index_.tick_count());
  container::add_to_index(index_, marker, bytes_.size(), entries.size());

  if (!lies.tick_steps().empty()) marker.clear_tick_steps();
  if (!lies.sizes().empty()) marker.clear_sizes();
  if (!lies.checksums().empty()) marker.clear_checksums();
  marker.MergeFrom(lies);
  add_marked(marker, frame);
}

void ForgedRecording::add_marked(const v1::FrameMarker& marker, std::string_view frame) {
  const bool first = bytes_.size() == container::signature().size();
  bytes_ += container::seal(container::marker_magic, marker, seed_);
  bytes_ += frame;
  if (first && !marker.checksums().empty()) seed_ = marker.checksums(0);
}

void ForgedRecording::add_index(const v1::RecordingIndex& lies) {
  v1::RecordingIndex index = index_;
  if (!lies.seek_points().empty()) index.clear_seek_points();
  index.MergeFrom(lies);
  bytes_ += container::seal(container::index_magic, index, seed_);
}

std::string framed(std::string_view body) {
  std::string frame;
  std::size_t length = body.size();
  for (; length >= 0x80; length >>= 7U) frame += static_cast<char>(length | 0x80U);
  frame += static_cast<char>(length);
  return frame.append(body);
}

}  // namespace tickwire::test
