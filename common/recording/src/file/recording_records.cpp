#include "recording/file/recording_records.hpp"

#include <algorithm>
#include <chrono>

#include "replication/codec/framing.hpp"

namespace tickwire::detail {

v1::RecordingHeader new_recording_header() {
  using namespace std::chrono;
  v1::RecordingHeader header;
  header.set_version(records_version);
  header.set_start_time(
      duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count());
  return header;
}

std::string recording_preamble(const v1::RecordingHeader& header, const v1::Welcome& welcome,
                               std::string_view start) {
  v1::Record record;
  *record.mutable_header() = header;
  std::string preamble = frame_of(record);
  *record.mutable_welcome() = welcome;
  preamble += frame_of(record);
  for (std::size_t at = 0; at < start.size(); at += frame_target_bytes) {
    record.set_start(std::string(start.substr(at, frame_target_bytes)));
    preamble += frame_of(record);
  }
  return preamble;
}

RecordingWriterOptions recording_options(double tick_rate, bool overwrite) {
  return {.overwrite = overwrite,
          .frame_ticks = static_cast<std::size_t>(std::clamp(tick_rate / 2, 1.0, 1000.0))};
}

std::uint64_t keyframe_interval(double tick_rate) {
  return static_cast<std::uint64_t>(std::clamp(10 * tick_rate, 1.0, 1e6));
}

void write_keyframe(RecordingWriter& file, std::uint64_t tick, KeyframeUse use, std::string before,
                    FrozenSnapshot snapshot) {
  const auto frozen = std::make_shared<const FrozenSnapshot>(std::move(snapshot));
  file.keyframe(tick, use, frozen->weight(),
                [frozen, before = std::move(before)](const RecordingWriter::Sink& sink) {
                  if (!before.empty()) sink(before);
                  frozen->encode([&](const std::string& frames) { sink(frames); });
                });
}

std::string close_record(CloseCode code, std::string_view reason) {
  v1::Record record;
  record.mutable_close()->set_code(
      static_cast<v1::Close::Code>(std::max(0, static_cast<int>(code))));
  record.mutable_close()->set_reason(std::string(reason));
  return frame_of(record);
}

}  // namespace tickwire::detail
