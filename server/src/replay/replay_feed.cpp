#include "replay/replay_feed.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "inspection/inquiries.hpp"
#include "recording/playback/playback_speed.hpp"
#include "server/session/client_frame.hpp"
#include "server/session/session.hpp"

namespace tickwire::detail {
namespace {

// A playback waits while its client has this much unsent.
constexpr std::uint64_t replay_queue_bytes = std::uint64_t{512} << 10U;
// One client's playback at a high speed gives way to the others after this long.
constexpr std::chrono::milliseconds longest_replay_turn{2};
// All searches and charts together take this much of the time from one turn to the next.
constexpr double scanning_share = 0.6;
constexpr const char* stopped_replay = "the server was stopped";

bool has_room(Session& session) { return session.sender().unsent_bytes() < replay_queue_bytes; }

std::string end_of(Playback& playback) {
  RecordingFile& file = playback.file();
  const std::string tick = std::to_string(playback.tick());
  if (playback.range().last < file.summary().last_tick) {
    return "this player was sent nothing after tick " + tick;
  }
  const auto& ending = file.ending();
  if (ending && ending->close.code() == v1::Close::CODE_FINISHED) return ending->close.reason();
  return "the recording ends at tick " + tick +
         (ending ? ": " + ending->close.reason() : ", where it is cut or damaged");
}

}  // namespace

ReplayFeed::ReplayFeed(ReplayFeedOptions options, Logger log, Executor executor)
    : options_(std::move(options)),
      log_(std::move(log)),
      executor_(std::move(executor)),
      lag_limit_(checked_lag_limit(options_.lag)) {
  Playback trial(options_.file);
  const auto [first, last] = trial.range();
  trial.seek(options_.from.value_or(first));
  if (options_.from > trial.tick() && trial.tick() == last) {
    throw Error(options_.file + ": there is no tick " + std::to_string(*options_.from) +
                "; the last is " + std::to_string(last));
  }
  log_damage(trial);
  if (const auto cut = trial.file().cut_short()) log_->warn("{}", *cut);
  log_->info("replaying ticks {} to {} of {}", trial.tick(), last, options_.file);
  // Often enough to answer a control at once, and a whole multiple of the ticks when it can be.
  const double rate = trial.file().welcome().tick_rate() * checked_speed(options_.speed);
  pace_ = std::min(rate * std::ceil(60 / rate), 250.0);
}

void ReplayFeed::admit(Session& session, const v1::Hello& hello) {
  if (ended_) return session.close(CloseCode::stopped, stopped_replay);
  session.require_may_watch();
  const std::function<Playback()> open = opener_for(hello.see_as());
  Spectator spectator{open(), options_.speed, &session, open, hello.see_as(), hello.inspects()};
  const RecordingFile& file = spectator.playback.file();
  require_room(hello, file.welcome().room());
  if (hello.has_schema()) require_game(hello.schema().game(), file.schema().game(), "replays");
  spectator.seek = options_.from;
  steer(spectator, hello.playback());

  v1::Welcome welcome = file.welcome();
  welcome.clear_lockstep();
  welcome.clear_player();
  welcome.clear_received();
  welcome.set_see_as(hello.see_as());
  const auto [first, last] = spectator.playback.range();
  welcome.mutable_playback()->set_first_tick(first);
  welcome.mutable_playback()->set_last_tick(last);
  welcome.mutable_playback()->set_speed(spectator.speed);
  session.welcome(std::move(welcome), lag_limit_);
  spectators_.emplace(&session, std::move(spectator));
  session.inform("a spectator joined");
}

std::function<Playback()> ReplayFeed::opener_for(std::uint32_t sees_as) {
  if (sees_as == 0) return [this] { return Playback(options_.file); };
  const Roster& roster = roster_.current();
  const auto found = roster.find(sees_as);
  if (found == roster.end()) {
    throw Refused(Refusal::player, fmt::format("the recording has no player {}", sees_as));
  }
  return [this, player = *found] { return Playback(options_.file, player.first, player.second); };
}

void ReplayFeed::inquire(Spectator& spectator, const v1::Inquiry& inquiry) {
  if (inquiry.has_search() || inquiry.has_chart()) {
    return scans_.add(*spectator.session, inquiry, spectator.playback, spectator.open);
  }
  const RecordingFile& file = spectator.playback.file();
  Attendees attendees{.only_player = file.made_by_client() ? file.welcome().player() : 0};
  for (const auto& entry : spectators_) attendees.clients.push_back({entry.first});
  for (const auto& [number, player] : roster_.known()) {
    attendees.players.push_back({number, player.name});
  }
  answer_inquiry(*spectator.session, inquiry, std::move(attendees));
}

void ReplayFeed::steer(Spectator& spectator, const v1::PlaybackControl& control) {
  if (control.has_speed()) spectator.speed = checked_speed(control.speed());
  if (control.has_paused()) spectator.paused = control.paused();
  if (control.has_seek()) spectator.seek = control.seek();
}

void ReplayFeed::handle(Session& session, const ClientFrame& frame) {
  Spectator& spectator = spectators_.at(&session);
  if (const auto inquiry = inquiry_in(frame)) return inquire(spectator, *inquiry);
  steer(spectator, frame.message().playback());
  if (spectator.paused) flush(spectator);
  session.sender().reject_command(frame,
                                  "this server replays a recording, which takes no commands");
}

void ReplayFeed::release(Session& session) {
  scans_.forget(session);
  spectators_.erase(&session);
}

bool ReplayFeed::has_work(const Spectator& spectator) {
  return !spectator.paused || spectator.seek || spectator.session->sender().awaits_snapshot();
}

bool ReplayFeed::ready() {
  return !scans_.empty() || roster_.reading() ||
         std::ranges::any_of(spectators_, [](const auto& entry) { return has_work(entry.second); });
}

void ReplayFeed::tick(TimePoint now) {
  now_ = now;
  for (auto next = spectators_.begin(); next != spectators_.end();) {
    // Closing a session erases its entry.
    auto& [session, spectator] = *next++;
    if (!has_work(spectator) || !has_room(*session)) continue;
    CloseCode code = CloseCode::finished;
    std::optional<std::string> reason;
    try {
      reason = serve(spectator);
    } catch (const Error& error) {
      if (damage_.insert(error.what()).second) log_->error("{}", error.what());
      code = CloseCode::failed;
      reason = "the recording cannot be played there";
    }
    log_damage(spectator.playback);
    if (!reason) continue;
    flush(spectator);
    const bool stays = spectator.inspects && code == CloseCode::finished;
    stays ? pause_at_end(spectator, *reason) : session->close(code, *reason);
  }
  const TimePoint until =
      std::chrono::steady_clock::now() +
      std::chrono::duration_cast<TimePoint::duration>(Seconds(scanning_share / pace_));
  roster_.read_until(until);
  scans_.work_until(until);
}

void ReplayFeed::pause_at_end(Spectator& spectator, const std::string& reason) {
  spectator.paused = true;
  spectator.due = 0;
  v1::Finding finding;
  finding.set_end(reason);
  send_finding(*spectator.session, finding);
}

std::optional<std::string> ReplayFeed::serve(Spectator& spectator) {
  Playback& playback = spectator.playback;
  Session& session = *spectator.session;
  if (spectator.seek) {
    const std::uint64_t wanted = *std::exchange(spectator.seek, std::nullopt);
    const std::uint64_t from = playback.started() ? playback.tick() : wanted;
    playback.seek(wanted);
    // Or a debugger could not step over a gap.
    if (spectator.inspects && wanted > from && playback.tick() == from) playback.step();
    spectator.due = 0;
    send(spectator, true, true);
    return std::nullopt;
  }
  if (playback.started() && spectator.paused) {
    send(spectator, false, true);
    return std::nullopt;
  }
  spectator.due +=
      playback.started() ? playback.file().welcome().tick_rate() * spectator.speed / pace_ : 1;
  const auto until = std::chrono::steady_clock::now() + longest_replay_turn;
  while (take_due_tick(spectator.due)) {
    if (!step(spectator)) return end_of(playback);
    if (!has_room(session) || std::chrono::steady_clock::now() >= until) {
      // Rounding or a thinned tick can leave it under 0, and it must then stay there.
      if (spectator.due > 0) spectator.due = std::fmod(spectator.due, 1);
      break;
    }
  }
  return std::nullopt;
}

bool ReplayFeed::step(Spectator& spectator) {
  Playback& playback = spectator.playback;
  if (playback.step()) {
    spectator.due -= playback.changes().stride - 1;
    send(spectator, true, playback.changes().snapshot);
    return true;
  }
  if (!options_.loop) return false;
  playback.seek(options_.from.value_or(playback.range().first));
  send(spectator, true, true);
  return true;
}

void ReplayFeed::send(Spectator& spectator, bool moved, bool jumped) {
  const Playback& playback = spectator.playback;
  TickSender& sender = spectator.session->sender();
  std::unique_ptr<MirroredTick>& tick = spectator.tick;
  if (jumped || !tick) {
    flush(spectator);
    tick.reset();
    tick = std::make_unique<MirroredTick>(playback.mirror(), playback.complete(), executor_);
    sender.restart();
  } else {
    Formats formats;
    formats[sender.format()] = true;
    tick->follow(playback.mirror(), formats);
    if (sender.thinned()) sender.prepare(*tick);
  }
  if (spectator.sees_as != 0) tick->set_me(playback.changes().me);
  tick->set_pace(playback.file().welcome().tick_rate() * spectator.speed);
  if (moved && playback.move().previous) tick->follow_rollback(playback.move().previous->tick());
  sender.send(*tick, writer_, TickSender::Delivery::must_arrive, now_);
}

void ReplayFeed::flush(Spectator& spectator) {
  if (spectator.tick) spectator.session->sender().flush(*spectator.tick, writer_);
}

void ReplayFeed::log_damage(Playback& playback) {
  for (const RecordingDamage& damage : playback.take_damage()) {
    if (damage_.insert(damage.message).second) log_->error("{}", damage.message);
  }
}

void ReplayFeed::stop() {
  ended_ = true;
  while (!spectators_.empty())
    spectators_.begin()->first->close(CloseCode::stopped, stopped_replay);
}

std::optional<std::string> ReplayFeed::finish() {
  stop();
  return damage_.empty() ? std::nullopt : std::optional(*damage_.begin());
}

}  // namespace tickwire::detail
