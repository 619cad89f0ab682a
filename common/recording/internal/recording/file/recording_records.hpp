// The records that every recording has, whether a room or a client makes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "recording/file/recording_writer.hpp"
#include "replication/send/snapshot.hpp"
#include "tickwire/close_code.hpp"
#include "tickwire/v1/recording.pb.h"

namespace tickwire::detail {

inline constexpr std::uint32_t records_version = 2;

/// With the version and the time now.
v1::RecordingHeader new_recording_header();
/// All that comes before the first snapshot. `start` is the scene or the save, if there was one.
std::string recording_preamble(const v1::RecordingHeader& header, const v1::Welcome& welcome,
                               std::string_view start = {});
RecordingWriterOptions recording_options(double tick_rate, bool overwrite);
/// The ticks in ten seconds.
std::uint64_t keyframe_interval(double tick_rate);
/// Adds the records in `before` and then the snapshot, as a place to seek to.
void write_keyframe(RecordingWriter& file, std::uint64_t tick, KeyframeUse use, std::string before,
                    FrozenSnapshot snapshot);
std::string close_record(CloseCode code, std::string_view reason);

}  // namespace tickwire::detail
