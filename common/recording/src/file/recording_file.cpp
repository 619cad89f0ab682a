#include "recording/file/recording_file.hpp"

#include "platform/utf8_path.hpp"
#include "recording/file/recording_records.hpp"
#include "replication/codec/framing.hpp"
#include "schema/wire/field_reader.hpp"

namespace tickwire::detail {
namespace {

bool holds_tick(std::string_view record) {
  return record.starts_with(static_cast<char>((v1::Record::kTickFieldNumber << 3) | 2)) ||
         record.starts_with(static_cast<char>((v1::Record::kCompactFieldNumber << 3) | 2));
}

void require_version(const char* what, std::uint32_t found, std::uint32_t known) {
  if (found <= known) return;
  throw Error(std::string("is a recording of ") + what + " version " + std::to_string(found) +
              ", and this build reads up to version " + std::to_string(known) +
              "; use a newer Tickwire");
}

}  // namespace

std::vector<std::string_view> split_frames(std::string_view frames, MemoryLimit limit) {
  std::vector<std::string_view> bodies;
  while (!frames.empty()) {
    limit.require(bodies.size() < limit.records(), "the number of records");
    const std::optional<std::uint64_t> length = try_take_varint(frames);
    if (!length || *length > frames.size()) throw Error("a record is not whole");
    bodies.push_back(frames.substr(0, static_cast<std::size_t>(*length)));
    frames.remove_prefix(bodies.back().size());
  }
  return bodies;
}

RecordingFile::RecordingFile(const std::filesystem::path& path, MemoryLimit limit)
    : name_(utf8_of(path)), limit_(limit), reader_(path, {.all_keyframes = true, .limit = limit}) {
  try {
    read_preamble();
  } catch (const Error& error) {
    throw Error(name_ + ": " + error.what());
  }
}

void RecordingFile::read_preamble() {
  const std::vector<std::string_view> records = split_frames(reader_.preamble(), limit_);
  v1::Record record;
  if (!records.empty()) parse_frame(records[0], record, limit_);
  if (!record.has_header()) throw Error("the recording has no header");
  header_ = record.header();
  require_version("format", header_.version(), records_version);
  if (records.size() > 1) parse_frame(records[1], record, limit_);
  if (!record.has_welcome()) throw Error("the recording has no schema");
  welcome_ = record.welcome();
  require_version("protocol", welcome_.version(), protocol_version);
  if (!(welcome_.tick_rate() > 0 && welcome_.tick_rate() <= 1e9)) {
    throw Error("the recording has no tick rate");
  }
  schema_ = WireSchema::from_proto(welcome_.schema());
  command_types_ =
      header_.has_command_types() ? WireSchema::from_proto(header_.command_types()) : schema_;
  if (header_.has_posted_types()) posted_types_ = WireSchema::from_proto(header_.posted_types());
}

std::string RecordingFile::start() const {
  std::string start;
  v1::Record record;
  for (const std::string_view body : split_frames(reader_.preamble(), limit_)) {
    parse_frame(body, record, limit_);
    start += record.start();
  }
  return start;
}

const RecordedTick* RecordingFile::peek() {
  while (!ahead_) {
    std::optional<RecordingEntry> entry = reader_.next();
    if (!entry) return nullptr;
    const std::uint64_t tick = entry->tick;
    try {
      read_entry(std::move(*entry));
    } catch (const OverMemoryLimit& error) {
      skipping_ = true;
      throw OverMemoryLimit(name_ + ": tick " + std::to_string(tick) + ": " + error.what());
    } catch (const Error& error) {
      skipping_ = true;
      damage_ahead_.push_back(
          {.ticks_lost = true,
           .message = name_ + ": tick " + std::to_string(tick) + " is not valid: " + error.what()});
    }
  }
  return &*ahead_;
}

void RecordingFile::read_entry(RecordingEntry entry) {
  using Kind = RecordingEntry::Kind;
  if (entry.kind == Kind::damage) return damage_ahead_.push_back(std::move(entry.damage));
  if (entry.kind == Kind::tick && skipping_) return;
  if (entry.kind == Kind::keyframe && !skipping_) {
    keyframe_bytes_ += entry.records.size();
    return;
  }
  RecordedTick tick{.tick = entry.tick,
                    .snapshot = entry.kind != Kind::tick,
                    .records = std::make_shared<const std::string>(std::move(entry.records))};
  v1::Close close;
  v1::Record record;
  for (const std::string_view body : split_frames(*tick.records, limit_)) {
    if (holds_tick(body)) {
      tick.pieces.push_back(body);
      continue;
    }
    parse_frame(body, record, limit_);
    if (record.has_inputs()) tick.inputs.Swap(record.mutable_inputs());
    if (record.has_views()) tick.views.Swap(record.mutable_views());
    if (record.has_history()) tick.history.Swap(record.mutable_history());
    if (record.has_close()) close.Swap(record.mutable_close());
  }
  if (entry.kind == Kind::ending) {
    ending_ = {std::move(close), std::move(tick.inputs)};
    return;
  }
  if (tick.pieces.empty()) throw Error("it has no state");
  skipping_ = false;
  ahead_ = std::move(tick);
}

std::optional<RecordedTick> RecordingFile::next() {
  peek();
  for (RecordingDamage& damage : std::exchange(damage_ahead_, {})) {
    damage_.push_back(std::move(damage));
  }
  return std::exchange(ahead_, std::nullopt);
}

void RecordingFile::seek(std::uint64_t tick) {
  if (!reader_.seek(tick)) reader_.rewind();
  ahead_.reset();
  damage_ahead_.clear();
  ending_.reset();
  skipping_ = false;
}

void RecordingFile::skip_to_snapshot() {
  if (ahead_ && ahead_->snapshot) return;
  ahead_.reset();
  skipping_ = true;
}

std::optional<std::string> RecordingFile::cut_short() {
  if (reader_.complete()) return std::nullopt;
  return name_ + ": the recording was cut short or is still being written; " +
         (summary().tick_count == 0
              ? "it has no whole tick"
              : "its last whole tick is " + std::to_string(summary().last_tick));
}

}  // namespace tickwire::detail
