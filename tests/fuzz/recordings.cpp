// A recording into the stock tools' playback and a game's Replay, played and sought.
#include "checks.hpp"
#include "fields.hpp"
#include "recording/playback/input_json.hpp"
#include "recording/playback/playback.hpp"
#include "sample_room.hpp"
#include "support/forged_recording.hpp"
#include "target.hpp"
#include "tickwire/replay.hpp"

namespace tickwire::fuzz {
namespace {

// Steps 1 to 5 are frames, by FrameMarker::Kind. They are compressed, and given true checksums.
enum RecordingStep {
  /// The bytes are a RecordingIndex, whose fields replace the true ones.
  recording_index = 6,
  /// The true preamble, which is then out of the mutator's way.
  recording_preamble,
  /// Bit 0: a game's Replay. Bit 1: as a player.
  recording_reader,
  /// Drops this many bytes from the end.
  recording_cut,
  /// The whole file, as it is.
  recording_file,
};

// An entry's fields are its records.
enum FrameField { frame_entry = 1, frame_tick, frame_lies };

void add_forged_frame(test::ForgedRecording& file, const Field& step) {
  std::vector<std::string> entries;
  std::uint64_t tick = 0;
  v1::FrameMarker lies;
  for (const Field& part : split_fields(step.bytes).value_or(Fields())) {
    if (part.number == frame_tick) tick = part.value;
    if (part.number == frame_lies) lies.ParseFromString(part.bytes);
    if (part.number != frame_entry) continue;
    const auto records = split_fields(part.bytes);
    std::string& entry = entries.emplace_back(records ? "" : part.bytes);
    for (const Field& record : records.value_or(Fields())) entry += test::framed(record.bytes);
  }
  file.add_frame(static_cast<v1::FrameMarker::Kind>(step.number), tick, entries, lies);
}

std::string entry_field(std::string_view records) {
  std::string entry;
  for (const std::string_view body : detail::split_frames(records)) {
    v1::Record record;
    detail::parse_frame(body, record);
    if (record.has_header()) record.mutable_header()->clear_start_time();
    if (record.has_welcome()) make_repeatable(*record.mutable_welcome());
    if (record.has_tick()) remove_checksums(*record.mutable_tick());
    entry += field(1, record.SerializeAsString());
  }
  return field(frame_entry, entry);
}

struct SampleRecording {
  std::string preamble;
  std::string frames;
};

// At this rate there is a keyframe every three ticks.
const SampleRecording& sample_recording() {
  static const SampleRecording sample = [] {
    using Kind = detail::RecordingEntry::Kind;
    const std::string path = free_scratch_path("sample.rec");
    play_sample_match(sample_hello("ann"), {.tick_rate = 0.3, .record = path});
    detail::RecordingReader reader(path, {.all_keyframes = true});
    SampleRecording made{field(v1::FrameMarker::KIND_PREAMBLE, entry_field(reader.preamble()))};
    while (const auto entry = reader.next()) {
      const auto kind = entry->kind == Kind::tick       ? v1::FrameMarker::KIND_TICKS
                        : entry->kind == Kind::snapshot ? v1::FrameMarker::KIND_SNAPSHOT
                        : entry->kind == Kind::keyframe ? v1::FrameMarker::KIND_KEYFRAME
                                                        : v1::FrameMarker::KIND_ENDING;
      made.frames += field(kind, field(frame_tick, entry->tick) + entry_field(entry->records));
    }
    return made;
  }();
  return sample;
}

std::string forge_recording(const Fields& steps) {
  test::ForgedRecording file;
  std::size_t cut = 0;
  for (const Field& step : steps) {
    if (step.number == recording_file) return step.bytes;
    if (step.number < recording_index) add_forged_frame(file, step);
    if (step.number == recording_cut) cut = step.value;
    if (step.number == recording_preamble) {
      add_forged_frame(file, split_fields(sample_recording().preamble)->front());
    }
    if (step.number == recording_index) {
      v1::RecordingIndex lies;
      lies.ParseFromString(step.bytes);
      file.add_index(lies);
    }
  }
  return file.bytes().substr(0, file.bytes().size() - cut % file.bytes().size());
}

bool play_untyped(const std::string& path, const std::string& player) {
  detail::Playback playback(path, player, detail::MemoryLimit(memory_limit));
  const auto [first, last] = playback.range();
  while (playback.step()) {
    require_printable(playback.state(), playback.changes());
    for (const v1::Input& input : playback.inputs().inputs()) {
      require_json(detail::input_json(input, playback.file(), playback.players()));
      detail::input_text(input, playback.file(), playback.players());
    }
  }
  const bool undamaged = playback.take_damage().empty();
  playback.file().cut_short();
  playback.file().start();
  playback.seek(last - 1);
  require_printable(playback.state(), playback.changes());
  playback.seek(first);
  return undamaged;
}

bool play_typed(const std::string& path, const std::string& player) {
  Replay replay(sample_game().schema, path, {player, memory_limit});
  read_through_hooks(replay);
  replay.seek(replay.recorded_ticks().last - 1);
  replay.seek(replay.recorded_ticks().first);
  replay.advance(std::chrono::seconds(4));
  replay.render_time();
  while (replay.step()) replay.entity();
  require_invariants(replay.registry());
  return replay.close_reason().has_value();
}

bool run_recordings(std::string_view input) {
  const auto steps = split_fields(input);
  std::uint64_t reader = 0;
  for (const Field& step : steps.value_or(Fields())) {
    if (step.number == recording_reader) reader = step.value;
  }
  const std::string path =
      write_scratch_file("input.rec", steps ? forge_recording(*steps) : std::string(input));
  try {
    return ((reader & 1U) != 0 ? play_typed : play_untyped)(path, (reader & 2U) != 0 ? "ann" : "");
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> recordings_seeds() {
  const auto& [preamble, frames] = sample_recording();
  const std::string unfinished = field(recording_preamble, 0) + frames;
  const std::string whole = preamble + frames + field(recording_index, "");
  v1::RecordingIndex index;
  index.set_last_tick(5);
  index.add_seek_points()->set_offset(100);
  std::vector<std::string> seeds{
      field(recording_file, forge_recording(*split_fields(whole))),
      unfinished + field(recording_index, index.SerializeAsString()) + field(recording_cut, 9)};
  for (std::uint64_t reader = 0; reader < 4; ++reader) {
    seeds.push_back(field(recording_reader, reader) + whole);
    seeds.push_back(field(recording_reader, reader) + unfinished);
  }
  return seeds;
}

}  // namespace

const Target recordings{"recordings", run_recordings, recordings_seeds};

}  // namespace tickwire::fuzz
