#include "live/room_recorder.hpp"

#include <spdlog/logger.h>

#include <filesystem>

#include "recording/file/recording_records.hpp"
#include "replication/codec/framing.hpp"
#include "schema/wire/proto_output.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t congested_bytes = std::size_t{16} << 20U;

v1::RecordingHeader header_of(const Game& game, const Origin& origin) {
  v1::RecordingHeader header = new_recording_header();
  header.set_origin(origin.kind == Origin::Kind::fresh   ? v1::RecordingHeader::ORIGIN_FRESH
                    : origin.kind == Origin::Kind::scene ? v1::RecordingHeader::ORIGIN_SCENE
                                                         : v1::RecordingHeader::ORIGIN_SAVE);
  header.set_simulation(std::string(game.schema().game()));
  header.set_seed(game.seed());
  for (const auto& [name, value] : game.settings().values()) {
    auto* setting = header.add_settings();
    setting->set_name(name);
    setting->set_value(value);
  }
  const WireSchema& posted = game.posted_types().wire();
  if (std::ranges::count(posted.types(), TypeKind::input, &WireType::kind) != 0) {
    posted.to_proto(*header.mutable_posted_types());
  }
  return header;
}

}  // namespace

RoomRecorder::RoomRecorder(const RoomOptions& options, const Game& game,
                           GameReplication& replication, const Seats& seats, const Origin& origin,
                           const v1::Welcome& welcome, Logger log)
    : game_(game),
      replication_(replication),
      seats_(seats),
      log_(std::move(log)),
      keyframe_interval_(keyframe_interval(options.tick_rate)) {
  std::filesystem::path path = options.record;
  std::error_code error;
  if (origin.kind == Origin::Kind::save) {
    path = next_free_name(path);
  } else if (!options.save.empty() && !options.overwrite &&
             std::filesystem::is_regular_file(path, error)) {
    // A room that crashed before its first save has left a recording, and must start all the same.
    require_nobody_records(path);
    path = next_free_name(path);
  }
  if (std::filesystem::equivalent(options.record, options.scene, error)) {
    throw OptionError(options.record + ": one file cannot be both the scene and the recording");
  }
  file_ = std::make_unique<RecordingWriter>(
      path, recording_preamble(header_of(game, origin), welcome, origin.contents),
      recording_options(options.tick_rate, options.overwrite));
  log_->info("recording to {}", path.string());
  whole_.update(replication_.channels(), {.sees_all = true});
  for (const auto& [id, view] : replication_.views()) {
    known_[id].me = *view.me;
    known_[id].groups.update(replication_.channels(), view.viewer);
  }
  record_keyframe(KeyframeUse::needed);
}

bool RoomRecorder::congested() const { return file_->backlog() > congested_bytes; }

std::string RoomRecorder::inputs_record(std::span<const GameInput> inputs) const {
  const StepResult& step = game_.last_step();
  if (inputs.empty() && !step.prepared_save && step.links.empty()) return {};
  v1::Record record;
  *record.mutable_inputs() = to_record(game_.room().tick(), inputs, step);
  return frame_of(record);
}

void RoomRecorder::record_tick(std::span<const GameInput> inputs) {
  if (!running_) return;
  if (const auto error = file_->error()) {
    log_->error("the recording has stopped, and the game goes on: {}", *error);
    running_ = false;
    return;
  }
  const std::uint64_t tick = game_.room().tick();
  whole_.update(replication_.channels(), {.sees_all = true});
  file_->append(tick, replication_.delta_frames(whole_, Format::compact,
                                                inputs_record(inputs) + changed_views()));
  if (tick - keyframe_tick_ >= keyframe_interval_) record_keyframe(KeyframeUse::skippable);
}

std::string RoomRecorder::changed_views() {
  std::string views;
  std::string view;
  const auto add_view = [&](PlayerId id) {
    put_nested(views, v1::Views::kViewsFieldNumber, [&] {
      put_number(views, v1::View::kPlayerFieldNumber, static_cast<std::uint32_t>(id));
      views += view;
    });
    view.clear();
  };
  for (const auto& [id, seen] : replication_.views()) {
    put_view_changes(view, id, seen);
    if (!view.empty()) add_view(id);
  }
  for (const Departure& departure : game_.last_step().departures) {
    if (known_.erase(departure.player) == 0) continue;
    put_number(view, v1::View::kLeftFieldNumber, 1);
    add_view(departure.player);
  }
  std::string frame;
  if (views.empty()) return frame;
  put_delimited(frame, [&] { put_bytes(frame, v1::Record::kViewsFieldNumber, views); });
  return frame;
}

void RoomRecorder::put_view_changes(std::string& out, PlayerId id,
                                    const GameReplication::View& seen) {
  const auto [known, is_new] = known_.try_emplace(id);
  known->second.groups.update(replication_.channels(), seen.viewer);
  const HeldGroups& groups = known->second.groups.held();
  if (is_new) put_bytes(out, v1::View::kNameFieldNumber, game_.players().at(id).name);
  put_numbers(out, v1::View::kDroppedFieldNumber, groups.dropped());
  put_numbers(out, v1::View::kDroppedFieldNumber, groups.closed());
  put_numbers(out, v1::View::kAddedFieldNumber, groups.added());
  put_numbers(out, v1::View::kEventsFieldNumber, replication_.events().seen_by(seen.viewer));
  if (std::exchange(known->second.me, *seen.me) != *seen.me) {
    put_number(out, v1::View::kMeFieldNumber, seen.me->value());
  }
}

void RoomRecorder::record_keyframe(KeyframeUse use) {
  v1::Record record;
  for (const auto& [id, player] : game_.players()) {
    const KnownPlayer& known = known_.at(id);
    v1::View* view = record.mutable_views()->add_views();
    view->set_player(static_cast<std::uint32_t>(id));
    view->set_name(player.name);
    view->set_me(known.me.value());
    view->set_acked(seats_.at(id).acks.acked);
    view->set_away(seats_.at(id).session == nullptr);
    for (const NumberedGroup& group : known.groups.held().groups()) view->add_added(group.number);
  }
  keyframe_tick_ = game_.room().tick();
  write_keyframe(*file_, keyframe_tick_, use, record.has_views() ? frame_of(record) : std::string(),
                 FrozenSnapshot(Format::compact, whole_.held().groups(),
                                {keyframe_tick_, true, use == KeyframeUse::skippable}));
}

std::optional<std::string> RoomRecorder::finish(CloseCode code, const std::string& reason) {
  file_->finish(last_records_ + close_record(code, reason));
  return file_->error();
}

}  // namespace tickwire::detail
