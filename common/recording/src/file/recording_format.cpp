#include "file/recording_format.hpp"

#include <xxhash.h>

#include <boost/endian/conversion.hpp>
#include <numeric>

namespace tickwire::detail::container {

std::string encode_u32(std::uint32_t value) {
  std::string bytes(4, '\0');
  boost::endian::store_little_u32(reinterpret_cast<unsigned char*>(bytes.data()), value);
  return bytes;
}

std::uint32_t decode_u32(std::string_view bytes) {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&bytes.front()));
}

std::uint32_t checksum(std::string_view bytes, std::uint32_t seed) {
  return static_cast<std::uint32_t>(XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}

std::string signature() {
  const std::string body = std::string{signature_name} + encode_u32(version);
  return encode_u32(signature_magic) + encode_u32(static_cast<std::uint32_t>(body.size())) + body;
}

std::string seal(std::uint32_t magic, const google::protobuf::MessageLite& message,
                 std::uint32_t seed) {
  const std::string body = message.SerializeAsString();
  const auto size = static_cast<std::uint32_t>(body.size() + block_tail_size);
  return encode_u32(magic) + encode_u32(size) + body + encode_u32(checksum(body, seed)) +
         encode_u32(static_cast<std::uint32_t>(block_head_size + size));
}

bool is_seek_point(const v1::FrameMarker& marker) {
  return marker.kind() == v1::FrameMarker::KIND_SNAPSHOT ||
         marker.kind() == v1::FrameMarker::KIND_KEYFRAME;
}

std::uint64_t ordinal_after(const v1::FrameMarker& marker, std::size_t entries) {
  const bool counts = marker.kind() == v1::FrameMarker::KIND_TICKS ||
                      marker.kind() == v1::FrameMarker::KIND_SNAPSHOT;
  return marker.ordinal() + (counts ? entries : 0);
}

void add_to_index(v1::RecordingIndex& index, const v1::FrameMarker& marker, std::uint64_t offset,
                  std::size_t entries) {
  if (entries == 0 || (!is_seek_point(marker) && marker.kind() != v1::FrameMarker::KIND_TICKS)) {
    return;
  }
  const auto steps = marker.tick_steps().begin();
  const std::uint64_t last =
      std::accumulate(steps, steps + static_cast<std::ptrdiff_t>(entries), std::uint64_t{0});
  if (index.tick_count() == 0) index.set_first_tick(*steps);
  index.set_last_tick(last);
  index.set_tick_count(ordinal_after(marker, entries));
  if (is_seek_point(marker)) {
    v1::RecordingIndex::SeekPoint& point = *index.add_seek_points();
    point.set_tick(last);
    point.set_offset(offset);
  }
  if (!index.seek_points().empty()) index.mutable_seek_points()->rbegin()->set_last_tick(last);
}

}  // namespace tickwire::detail::container
