#include "recording/file/recording_reader.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "file/recording_decoder.hpp"

namespace tickwire::detail {
namespace {

std::string describe_damage(const RecordingDamage& damage) {
  const auto& after = damage.after_tick;
  const auto& resumes = damage.resumes_at;
  const std::string where = after ? "after tick " + std::to_string(*after) : "from the start";
  if (!damage.ticks_lost) return "damaged " + where + ", but no tick is lost";
  if (!resumes) return "damaged " + where + ", and no later tick can be played";
  const std::string remedy = "; going on from the keyframe at tick " + std::to_string(*resumes);
  if (!after || *resumes <= *after) return "damaged " + where + remedy;
  return "ticks " + std::to_string(*after + 1) + " to " + std::to_string(*resumes) +
         " are damaged" + remedy;
}

// The seek point from which `tick` is played, or -1. After a rollback, the last stretch that holds
// the tick wins. A tick that was skipped belongs to the stretch that comes nearest to it.
int choose_seek_point(const v1::RecordingIndex& index, std::uint64_t tick) {
  int best = -1;
  std::uint64_t best_reach = 0;
  for (int i = 0; i < index.seek_points_size(); ++i) {
    const auto& point = index.seek_points(i);
    const std::uint64_t reach = std::min(point.last_tick(), tick);
    if (point.tick() <= tick && reach >= best_reach) {
      best = i;
      best_reach = reach;
    }
  }
  return best;
}

}  // namespace

class RecordingReader::Cursor {
 public:
  Cursor(const std::filesystem::path& path, RecordingReaderOptions options)
      : decoder(path, options.limit), options_(options) {
    rewind();
  }

  void rewind() { progress_ = {.offset = decoder.preamble_end()}; }
  std::uint64_t position() const { return std::min(progress_.offset, decoder.size()); }

  std::optional<RecordingEntry> next() {
    while (progress_.pending.empty() && !progress_.done) advance();
    if (progress_.pending.empty()) return std::nullopt;
    RecordingEntry entry = std::move(progress_.pending.front());
    progress_.pending.pop_front();
    return entry;
  }

  std::optional<std::uint64_t> seek(std::uint64_t tick) {
    for (int i = choose_seek_point(index(), tick); i >= 0; --i) {
      const auto& point = index().seek_points(i);
      if (point.tick() > tick) continue;
      const auto [frame, damaged] = decoder.locate(point.offset());
      if (damaged || !frame || !container::is_seek_point(frame->marker) ||
          frame->marker.tick_steps(0) != point.tick()) {
        // Bytes that were lost or added have moved the frames from where the index has them.
        if (rebuilt_index_) continue;
        rebuilt_index_ = decoder.rebuild_index();
        return seek(tick);
      }
      auto entries = decoder.decode(*frame);
      if (!entries || entries->empty()) continue;
      progress_ = {.offset = frame->end(), .needs_snapshot = true};
      deliver(*frame, std::move(*entries));
      return point.tick();
    }
    return std::nullopt;
  }

  const RecordingSummary& summary() {
    if (!summary_) {
      summary_ = {index().first_tick(), index().last_tick(), index().tick_count()};
      for (const auto& point : index().seek_points()) summary_->keyframes.push_back(point.tick());
    }
    return *summary_;
  }

  RecordingDecoder decoder;

 private:
  using Kind = RecordingEntry::Kind;

  struct ReadProgress {
    std::uint64_t offset = 0;
    // What the next frame's ordinal is, unless ticks were lost.
    std::uint64_t ordinal = 0;
    std::optional<std::uint64_t> tick;
    // Damage is reported on reaching its far side, when its extent is known.
    bool damaged = false;
    bool needs_snapshot = false;
    bool done = false;
    std::deque<RecordingEntry> pending;
  };

  const v1::RecordingIndex& index() {
    if (!rebuilt_index_ && !decoder.stored_index()) rebuilt_index_ = decoder.rebuild_index();
    return rebuilt_index_ ? *rebuilt_index_ : *decoder.stored_index();
  }

  // Moves past one frame.
  void advance() {
    const auto [frame, damaged] = decoder.locate(progress_.offset);
    progress_.damaged |= damaged;
    if (!frame) {
      const auto& stored = decoder.stored_index();
      progress_.needs_snapshot |= !stored || stored->tick_count() != progress_.ordinal;
      stop();
      return;
    }
    progress_.offset = frame->end();
    const v1::FrameMarker::Kind kind = frame->marker.kind();
    if (frame->marker.ordinal() != progress_.ordinal)
      progress_.damaged = progress_.needs_snapshot = true;
    if (!is_wanted(kind)) return;
    auto entries = decoder.decode(*frame);
    if (!entries) {
      // The frame may be shorter than its marker says, so the search starts inside it.
      progress_.damaged = true;
      progress_.offset = frame->data_offset;
      return;
    }
    if (entries->empty()) return;
    deliver(*frame, std::move(*entries));
    if (kind == v1::FrameMarker::KIND_ENDING) {
      progress_.damaged = !decoder.is_index_or_cut(frame->end());
      stop();
    }
  }

  bool is_wanted(v1::FrameMarker::Kind kind) const {
    if (kind == v1::FrameMarker::KIND_TICKS) return !progress_.needs_snapshot;
    if (kind == v1::FrameMarker::KIND_KEYFRAME) {
      return progress_.needs_snapshot || options_.all_keyframes;
    }
    return kind != v1::FrameMarker::KIND_PREAMBLE;
  }

  Kind entry_kind(v1::FrameMarker::Kind kind) const {
    if (kind == v1::FrameMarker::KIND_TICKS) return Kind::tick;
    if (kind == v1::FrameMarker::KIND_ENDING) return Kind::ending;
    if (kind == v1::FrameMarker::KIND_KEYFRAME && !progress_.needs_snapshot) return Kind::keyframe;
    return Kind::snapshot;
  }

  void deliver(const RecordingFrame& frame, std::vector<std::string> entries) {
    const Kind kind = entry_kind(frame.marker.kind());
    const bool resumes = progress_.needs_snapshot && kind == Kind::snapshot;
    report_damage(resumes ? std::optional{frame.marker.tick_steps(0)} : std::nullopt);
    progress_.needs_snapshot = false;
    progress_.ordinal = container::ordinal_after(frame.marker, entries.size());
    std::uint64_t tick = 0;
    auto step = frame.marker.tick_steps().begin();
    for (std::string& records : entries) {
      tick += *step++;
      progress_.pending.push_back({.kind = kind, .tick = tick, .records = std::move(records)});
    }
    if (kind != Kind::ending) progress_.tick = tick;
  }

  void report_damage(std::optional<std::uint64_t> resumes_at) {
    if (!std::exchange(progress_.damaged, false)) return;
    RecordingDamage damage{progress_.needs_snapshot, progress_.tick, resumes_at};
    damage.message = decoder.name() + ": " + describe_damage(damage);
    progress_.pending.push_back({.kind = Kind::damage, .damage = std::move(damage)});
  }

  void stop() {
    report_damage(std::nullopt);
    progress_.offset = decoder.size();
    progress_.done = true;
  }

  RecordingReaderOptions options_;
  ReadProgress progress_;
  std::optional<v1::RecordingIndex> rebuilt_index_;
  std::optional<RecordingSummary> summary_;
};

RecordingReader::RecordingReader(const std::filesystem::path& path, RecordingReaderOptions options)
    : cursor_(std::make_unique<Cursor>(path, options)) {}
RecordingReader::~RecordingReader() = default;
RecordingReader::RecordingReader(RecordingReader&&) noexcept = default;
RecordingReader& RecordingReader::operator=(RecordingReader&&) noexcept = default;

const std::string& RecordingReader::preamble() const { return cursor_->decoder.preamble(); }
std::uint64_t RecordingReader::file_size() const { return cursor_->decoder.size(); }
std::uint64_t RecordingReader::position() const { return cursor_->position(); }
bool RecordingReader::complete() const { return cursor_->decoder.stored_index().has_value(); }
const RecordingSummary& RecordingReader::summary() { return cursor_->summary(); }
std::optional<RecordingEntry> RecordingReader::next() { return cursor_->next(); }
std::optional<std::uint64_t> RecordingReader::seek(std::uint64_t tick) {
  return cursor_->seek(tick);
}
void RecordingReader::rewind() { cursor_->rewind(); }

}  // namespace tickwire::detail
