#include "recording/playback/playback.hpp"

#include <algorithm>
#include <iterator>

#include "replication/codec/framing.hpp"

namespace tickwire::detail {
namespace {

TickPiece piece_of_record(std::string_view body) {
  std::optional<TickPiece> piece = TickPiece::in_frame(body);
  if (!piece) throw Error("a record holds no tick");
  return std::move(*piece);
}

bool receive_record(WireMirror& mirror, std::string_view body, MemoryLimit limit) try {
  limit.require(body.size() <= limit.frame_bytes(), "a frame");
  return mirror.receive(piece_of_record(body));
} catch (const Error&) {
  // If the record itself is malformed or too large, that is the fault to report.
  v1::Record record;
  parse_frame(body, record, limit);
  throw;
}

}  // namespace

std::vector<const Group*> groups_among(const WireState& state, const std::set<GroupId>& numbers) {
  std::vector<const Group*> groups;
  for (const GroupId number : numbers) {
    if (const Group* group = state.find_group(number)) groups.push_back(group);
  }
  return groups;
}

Playback::Playback(const std::filesystem::path& path, std::string_view player, MemoryLimit limit)
    : file_(path, limit), player_(file_.welcome().player()), world_(new_mirror()) {
  try {
    if (!player.empty()) choose_player(path, player);
  } catch (const Error& error) {
    throw Error(file_.name() + ": " + error.what());
  }
}

Playback::Playback(const std::filesystem::path& path, std::uint32_t player,
                   const Attendance& attendance)
    : Playback(path) {
  if (file_.made_by_client()) return;
  take_view_of(player, attendance);
  only_while_attending_ = true;
  // The keyframe of that tick would lack its events and its inputs.
  file_.seek(std::max<std::uint64_t>(range().first, 1) - 1);
}

std::unique_ptr<WireMirror> Playback::new_mirror() const {
  return std::make_unique<WireMirror>(file_.schema(), file_.limit());
}

void Playback::choose_player(const std::filesystem::path& path, std::string_view player) {
  const Roster roster = read_roster(path, file_.limit());
  // A client's recording is its own view, even if a rollback gave that player another number.
  if (file_.made_by_client() && !roster.empty() && roster.begin()->second.name == player) return;
  const std::uint32_t number = find_player(roster, player);
  if (!file_.made_by_client()) take_view_of(number, roster.at(number));
}

void Playback::take_view_of(std::uint32_t player, const Attendance& attendance) {
  if (attendance.spans.empty()) {
    throw Error("player #" + std::to_string(player) + " was not connected at any recorded tick");
  }
  player_ = player;
  attendance_ = attendance;
  view_ = new_mirror();
}

Attendance::Span Playback::range() {
  if (attendance_) return {attendance_->spans.front().first, attendance_->spans.back().last};
  const RecordingSummary& summary = file_.summary();
  if (summary.tick_count == 0) {
    throw Error(file_.cut_short().value_or(file_.name() + ": the recording has no tick"));
  }
  return {summary.first_tick, summary.last_tick};
}

std::vector<RecordingDamage> Playback::take_damage() {
  for (RecordingDamage& damage : file_.take_damage()) damage_.push_back(std::move(damage));
  return std::exchange(damage_, {});
}

void Playback::play(WireMirror& mirror, RecordedTick tick) {
  try {
    for (const std::string_view& piece : tick.pieces) {
      if (receive_record(mirror, piece, file_.limit()) != (&piece == &tick.pieces.back())) {
        throw Error("its pieces are not those of one tick");
      }
    }
    const ChangeLog& log = mirror.changes();
    if (log.desync) throw Error(*log.desync);
    if (log.tick != tick.tick || log.snapshot != tick.snapshot) throw Error("it is mislabelled");
    if (!(tick.history.tick_rate() >= 0 && tick.history.tick_rate() <= 1e9)) {
      throw Error("it has no tick rate");
    }
    advance_players(players_, tick, file_.limit());
  } catch (const OverMemoryLimit& error) {
    file_.skip_to_snapshot();
    throw OverMemoryLimit(file_.name() + ": tick " + std::to_string(tick.tick) + ": " +
                          error.what());
  } catch (const Error& error) {
    file_.skip_to_snapshot();
    throw Error(file_.name() + ": tick " + std::to_string(tick.tick) +
                " is not valid: " + error.what());
  }
  if (const auto me = mirror.changes().me; me && !players_.empty()) {
    players_.begin()->second.me = *me;
  }
  if (tick.snapshot) {
    history_ = tick.history.number();
    changed_tick_rate_ = tick.history.tick_rate();
    complete_ = mirror.changes().complete;
  }
  recorded_ = std::move(tick);
}

void Playback::replace(std::unique_ptr<WireMirror>& mirror) {
  move_.replaced = true;
  move_.previous = std::exchange(mirror, new_mirror());
  if (!move_.previous->started()) move_.previous.reset();
}

bool Playback::step_world() {
  while (std::optional<RecordedTick> tick = file_.next()) {
    if (!view_ &&
        (!world_->started() || (tick->snapshot && tick->history.number() != shown_history_))) {
      replace(world_);
    }
    try {
      play(*world_, std::move(*tick));
      return true;
    } catch (const OverMemoryLimit&) {
      world_ = new_mirror();
      throw;
    } catch (const Error& error) {
      damage_ = take_damage();
      damage_.push_back({.ticks_lost = true, .after_tick = tick_, .message = error.what()});
      world_ = new_mirror();
    }
  }
  return false;
}

bool Playback::step() {
  move_ = {};
  clear_inputs();
  if (only_while_attending_ && started() && tick() == range().last) return false;
  while (step_world()) {
    take_inputs(recorded_.inputs);
    if (view_) {
      const auto player = players_.find(player_);
      if (player == players_.end() || !player->second.receives()) {
        excerpt_.reset();
        continue;
      }
      const bool resumed = std::ranges::any_of(inputs_.inputs(), &v1::Input::has_presence);
      move_.replaced = !started();
      show_view(!excerpt_ || resumed || recorded_.snapshot || recorded_.tick != tick() + 1);
    }
    if (started() && history_ != shown_history_) move_.rolled_back_from = tick_;
    // A snapshot can repeat rejections that the client had already reported.
    std::erase_if(shown().changes().rejected,
                  [&](const auto& rejection) { return rejection.sequence <= acked_; });
    arrive();
    return true;
  }
  if (file_.ending()) take_inputs(file_.ending()->inputs);
  return false;
}

void Playback::clear_inputs() {
  inputs_ = v1::Inputs();
  input_bytes_ = 0;
}

// A player's inputs gather for as long as it is sent no tick.
void Playback::take_inputs(const v1::Inputs& inputs) {
  if (!view_) {
    inputs_.set_saving(inputs.saving());
    *inputs_.mutable_links() = inputs.links();
  }
  for (const v1::Input& input : inputs.inputs()) {
    if (view_ && input.player() != player_) continue;
    input_bytes_ += 3 * sizeof input + input.ByteSizeLong();
    if (input_bytes_ > file_.limit().bytes())
      file_.limit().refuse(file_.name() + ": a tick's input");
    inputs_.set_tick(inputs.tick());
    *inputs_.add_inputs() = input;
  }
}

std::unique_ptr<WireMirror> Playback::play_to(std::uint64_t keyframe, std::uint64_t tick) {
  file_.seek(keyframe);
  std::unique_ptr<WireMirror> scratch = new_mirror();
  for (const RecordedTick* ahead = file_.peek(); ahead != nullptr; ahead = file_.peek()) {
    if (scratch->started() && (ahead->tick > tick || ahead->tick <= scratch->tick())) break;
    play(*scratch, std::move(*file_.next()));
  }
  return scratch;
}

// A keyframe has neither the events nor the inputs of its tick, so the one before it is better.
std::unique_ptr<WireMirror> Playback::play_with_events(std::uint64_t tick) {
  std::unique_ptr<WireMirror> scratch = play_to(tick, tick);
  if (!scratch->started()) {
    file_.next();
    const std::vector<RecordingDamage> damage = take_damage();
    throw Error(!damage.empty()
                    ? damage.front().message
                    : file_.cut_short().value_or(file_.name() + ": the recording has no tick"));
  }
  v1::Tick head;
  parse_frame(piece_of_record(recorded_.pieces.front()).without_state(), head);
  const std::uint64_t reached = scratch->tick();
  if (!head.snapshot().keyframe() || reached == 0) return scratch;
  const std::uint32_t history = history_;
  try {
    scratch = play_to(reached - 1, reached);
    if (scratch->tick() == reached && history_ == history) return scratch;
  } catch (const Error& error) {
    damage_.push_back({.ticks_lost = true, .message = error.what()});
  }
  return play_to(tick, tick);
}

void Playback::seek(std::uint64_t tick) {
  std::unique_ptr<WireMirror> scratch =
      play_with_events(attendance_ ? attendance_->nearest(tick) : tick);
  move_ = {};
  clear_inputs();
  take_inputs(recorded_.inputs);
  if (view_) {
    move_.replaced = !started();
    world_ = std::move(scratch);
    show_view(true);
  } else {
    if (!world_->started() || history_ != shown_history_) replace(world_);
    world_->receive_snapshot(scratch->state().groups(), scratch->tick(), complete_);
    // A seek has only the events of the tick that it comes to.
    std::ranges::copy_if(scratch->changes().events, std::back_inserter(world_->changes().events),
                         [](const ChangeLog::Event& event) { return event.age == 0; });
    world_->changes().rejected = scratch->changes().rejected;
  }
  arrive();
}

const v1::View& Playback::recorded_view() const {
  const auto& views = recorded_.views.views();
  const auto found = std::ranges::find(views, player_, &v1::View::player);
  return found != views.end() ? *found : v1::View::default_instance();
}

void Playback::send_view(bool snapshot) {
  const std::set<GroupId>& groups = players_[player_].groups;
  SendQueue frames;
  TickWriter out;
  out.write_to(frames, Format::compact);
  if (snapshot) {
    excerpt_.reset();
    excerpt_ =
        std::make_unique<MirrorExcerpt>(world_->state(), &groups, [](const auto& job) { job(); });
    excerpt_->write_snapshot({recorded_.tick}, out);
  } else {
    const v1::View& view = recorded_view();
    std::vector<GroupId> reselected(view.dropped().begin(), view.dropped().end());
    reselected.insert(reselected.end(), view.added().begin(), view.added().end());
    Formats formats;
    formats[Format::compact] = true;
    excerpt_->follow(world_->state(), world_->changes(), formats, &groups, reselected);
    excerpt_->write_delta({recorded_.tick}, out);
  }
  out.finish();
  view_->receive_frames(frames.take());
}

void Playback::show_view(bool snapshot) {
  send_view(snapshot);
  const v1::View& view = recorded_view();
  ChangeLog& log = view_->changes();
  const std::vector<ChangeLog::Event>& events = world_->changes().events;
  // Once each, or a list of numbers could copy one large event without end.
  std::vector<bool> taken(events.size());
  for (const std::uint32_t position : view.events()) {
    if (position >= events.size() || taken[position]) continue;
    taken[position] = true;
    log.events.push_back(events[position]);
  }
  for (const v1::Input& input : inputs_.inputs()) {
    if (!input.has_command() || !input.has_rejection()) continue;
    log.rejected.push_back({input.command().sequence(), input.rejection()});
  }
}

void Playback::arrive() {
  ChangeLog& log = shown().changes();
  if (started() && !move_.rolled_back_from) {
    if (log.tick > tick() + log.stride) move_.missed_from = tick() + 1;
    if (log.tick == tick()) log.events.clear();
  }
  if (!view_ && file_.made_by_client() && !players_.empty()) player_ = players_.begin()->first;
  if (const auto player = players_.find(player_); player != players_.end()) {
    log.me = player->second.me;
    log.acked = acked_ = player->second.acked;
  }
  tick_ = log.tick;
  shown_history_ = history_;
}

}  // namespace tickwire::detail
