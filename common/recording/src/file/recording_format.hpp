// What the writer and the reader of recordings agree on. recording_index.proto specifies it.
#pragma once

#include "tickwire/v1/recording_index.pb.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::detail::container {

inline constexpr std::uint32_t signature_magic = 0x184D2A50;
inline constexpr std::uint32_t marker_magic = 0x184D2A51;
inline constexpr std::uint32_t index_magic = 0x184D2A52;
inline constexpr std::string_view signature_name = "tickwire recording";
inline constexpr std::uint32_t version = 1;

/// The magic number and size before a marker or the index, and the check and length after it.
inline constexpr std::size_t block_head_size = 8;
inline constexpr std::size_t block_tail_size = 8;

// Limits that bound a reader's memory, whatever a file claims.
inline constexpr int max_window_log = 21;
inline constexpr std::size_t max_frame_entries = 128;
inline constexpr std::size_t max_frame_content = std::size_t{512} << 20;
inline constexpr std::size_t max_marker_size = 4096;
inline constexpr std::size_t max_index_size = std::size_t{64} << 20;

std::string encode_u32(std::uint32_t value);
std::uint32_t decode_u32(std::string_view bytes);
std::uint32_t checksum(std::string_view bytes, std::uint32_t seed = 0);

/// The bytes that a recording begins with. The last four are the version.
std::string signature();

/// A marker or the index as it stands in the file.
std::string seal(std::uint32_t magic, const google::protobuf::MessageLite& message,
                 std::uint32_t seed);

/// Whether the frame holds a whole state.
bool is_seek_point(const v1::FrameMarker& marker);

/// The ordinal of what follows the frame's first `entries` entries.
std::uint64_t ordinal_after(const v1::FrameMarker& marker, std::size_t entries);

/// Accounts for the first `entries` entries of the frame whose marker is at `offset`.
void add_to_index(v1::RecordingIndex& index, const v1::FrameMarker& marker, std::uint64_t offset,
                  std::size_t entries);

}  // namespace tickwire::detail::container
