#include "replay_feed.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "json_text.hpp"
#include "playback_speed.hpp"
#include "recorded_delta.hpp"
#include "session.hpp"

namespace tickwire::detail {
namespace {

// A playback waits while its client has this much unsent.
constexpr std::uint64_t replay_queue_bytes = std::uint64_t{512} << 10U;
// One client's playback at a high speed gives way to the others after this long.
constexpr std::chrono::milliseconds longest_replay_turn{2};
constexpr const char* stopped_replay = "the server was stopped";

bool has_room(Session& session) {
  return session.outbox().pushed() - session.outbox().sent() < replay_queue_bytes;
}

}  // namespace

ReplayFeed::ReplayFeed(ReplayFeedOptions options, Logger log, Executor executor)
    : options_(std::move(options)), log_(std::move(log)), executor_(std::move(executor)) {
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
  Watcher watcher{Playback(options_.file), options_.speed, {.session = &session}};
  const RecordingFile& file = watcher.playback.file();
  if (!hello.room().empty() && hello.room() != file.welcome().room()) {
    throw Refused(Refusal::room, "there is no room " + quote(hello.room()) +
                                     " (known: " + file.welcome().room() + ")");
  }
  if (hello.has_schema() && hello.schema().game() != file.schema().game()) {
    throw Error("the client is for the game " + quote(hello.schema().game()) +
                ", and this server replays " + quote(file.schema().game()));
  }
  watcher.seek = options_.from;
  steer(watcher, hello.playback());

  v1::ServerMessage message;
  v1::Welcome& welcome = *message.mutable_welcome() = file.welcome();
  welcome.clear_lockstep();
  welcome.clear_player();
  welcome.clear_received();
  const auto [first, last] = watcher.playback.range();
  welcome.mutable_playback()->set_first_tick(first);
  welcome.mutable_playback()->set_last_tick(last);
  welcome.mutable_playback()->set_speed(watcher.speed);
  session.send(message);
  watchers_.emplace(&session, std::move(watcher));
  session.inform("a spectator joined");
}

void ReplayFeed::steer(Watcher& watcher, const v1::PlaybackControl& control) {
  if (control.has_speed()) watcher.speed = checked_speed(control.speed());
  if (control.has_paused()) watcher.paused = control.paused();
  if (control.has_seek()) watcher.seek = control.seek();
}

void ReplayFeed::handle(Session& session, const v1::ClientMessage& message) {
  Watcher& watcher = watchers_.at(&session);
  watcher.seat.rejections.confirm(message.confirmed());
  steer(watcher, message.playback());
  if (message.command().sequence() > watcher.seat.acked) {
    const std::string reason = "this server replays a recording, which takes no commands";
    watcher.seat.answer(message.command().sequence(), &reason);
  }
}

void ReplayFeed::release(Session& session) { watchers_.erase(&session); }

bool ReplayFeed::has_work(const Watcher& watcher) {
  return !watcher.paused || watcher.seek || watcher.seat.session->awaits_snapshot();
}

bool ReplayFeed::ready() {
  return std::ranges::any_of(watchers_, [](const auto& entry) { return has_work(entry.second); });
}

void ReplayFeed::tick() {
  for (auto next = watchers_.begin(); next != watchers_.end();) {
    // Closing a session erases its entry.
    auto& [session, watcher] = *next++;
    if (!has_work(watcher) || !has_room(*session)) continue;
    std::optional<Ending> ending;
    try {
      ending = serve(watcher);
    } catch (const Error& error) {
      if (damage_.insert(error.what()).second) log_->error("{}", error.what());
      ending = {CloseCode::failed, "the recording cannot be played there"};
    }
    log_damage(watcher.playback);
    if (ending) session->close(ending->code, ending->reason);
  }
}

std::optional<ReplayFeed::Ending> ReplayFeed::serve(Watcher& watcher) {
  Playback& playback = watcher.playback;
  Session& session = *watcher.seat.session;
  if (watcher.seek) {
    playback.seek(*std::exchange(watcher.seek, std::nullopt));
    watcher.due = 0;
    send(watcher, true, true);
    return std::nullopt;
  }
  if (playback.started() && watcher.paused) {
    send(watcher, false, true);
    return std::nullopt;
  }
  watcher.due +=
      playback.started() ? playback.file().welcome().tick_rate() * watcher.speed / pace_ : 1;
  const auto until = std::chrono::steady_clock::now() + longest_replay_turn;
  while (take_due_tick(watcher.due)) {
    if (!step(watcher)) {
      const auto& ending = playback.file().ending();
      if (ending && ending->close.code() == v1::Close::CODE_FINISHED) {
        return Ending{CloseCode::finished, ending->close.reason()};
      }
      return Ending{CloseCode::finished,
                    "the recording ends at tick " + std::to_string(playback.tick()) +
                        (ending ? ": " + ending->close.reason() : ", where it is cut or damaged")};
    }
    if (!has_room(session) || std::chrono::steady_clock::now() >= until) {
      // Rounding can leave it just under 0, and it must then stay there.
      watcher.due = std::fmod(watcher.due, 1);
      break;
    }
  }
  return std::nullopt;
}

bool ReplayFeed::step(Watcher& watcher) {
  Playback& playback = watcher.playback;
  if (playback.step()) {
    send(watcher, true, playback.changes().snapshot);
    return true;
  }
  if (!options_.loop) return false;
  playback.seek(options_.from.value_or(playback.range().first));
  send(watcher, true, true);
  return true;
}

void ReplayFeed::send(Watcher& watcher, bool moved, bool jumped) {
  const Playback& playback = watcher.playback;
  Session& session = *watcher.seat.session;
  if (jumped) session.restart_stream();
  const Session::Turn turn = session.next_turn(true);
  if (turn == Session::Turn::delta) {
    begin_recorded_delta(playback, session.encoding(), session.outbox(), writer_);
  } else {
    // Ids may now mean other entities, so the client first lets go of all that it has.
    if (moved && playback.move().previous) {
      writer_.begin_snapshot(session.outbox(), playback.move().previous->tick(), true);
      writer_.finish();
    }
    writer_.begin_snapshot(session.outbox(), playback.tick(), playback.complete());
    writer_.add(encode_later(playback.state().groups(), executor_));
  }
  std::string fields;
  put_events(fields, playback.changes());
  watcher.seat.put_news(fields, turn == Session::Turn::snapshot);
  writer_.add_fields(fields);
  writer_.finish();
  session.end_turn(turn, playback.tick());
}

void ReplayFeed::log_damage(Playback& playback) {
  for (const RecordingDamage& damage : playback.take_damage()) {
    if (damage_.insert(damage.message).second) log_->error("{}", damage.message);
  }
}

void ReplayFeed::stop() {
  ended_ = true;
  while (!watchers_.empty()) watchers_.begin()->first->close(CloseCode::stopped, stopped_replay);
}

std::optional<std::string> ReplayFeed::finish() {
  stop();
  return damage_.empty() ? std::nullopt : std::optional(*damage_.begin());
}

}  // namespace tickwire::detail
