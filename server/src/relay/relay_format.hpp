// The names and numbers of relay.proto, which publishers and relays share.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// Version 1 has packed ticks, and version 2 compact ones.
inline constexpr std::uint32_t newest_relay_version = 2;
inline constexpr std::chrono::seconds relay_keyframe_interval{10};

/// What the empty name stands for.
inline constexpr const char* relay_default_room = "default";
inline constexpr const char* relay_stream = "TICKWIRE";
inline constexpr const char* relay_stream_subjects = "tickwire.>";
/// What the stream keeps, if a publisher has to create it.
inline constexpr std::chrono::minutes relay_stream_age{15};
inline constexpr std::int64_t relay_stream_bytes = std::int64_t{1} << 30U;
inline constexpr std::int64_t smallest_relay_stream_bytes = std::int64_t{1} << 20U;

struct RoomSubjects {
  /// Throws OptionError if the name is too long for a subject.
  explicit RoomSubjects(std::string_view room);

  std::string key;
  std::string more;
  /// Matches the other two.
  std::string both;
};

}  // namespace tickwire::detail
