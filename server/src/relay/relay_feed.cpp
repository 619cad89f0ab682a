#include "relay/relay_feed.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <utility>

#include "game/settings.hpp"
#include "inspection/inquiries.hpp"
#include "schema/json/json_text.hpp"
#include "server/session/session.hpp"

namespace tickwire::detail {
namespace {

// Less than a client waits for an answer, so that it learns the reason.
constexpr std::chrono::seconds waiter_patience{8};
// A backlog gives way to the sockets after this much.
constexpr std::size_t relay_turn_bytes = std::size_t{64} << 10U;
constexpr const char* stopped_relay = "the relay was stopped";

NatsUrl usable_nats_url(const std::string& text) {
  if (!nats_is_built()) throw OptionError(nats_is_missing);
  return NatsUrl::parse(text);
}

}  // namespace

RelayFeed::RelayFeed(const RelayFeedOptions& options, Logger log, Executor executor)
    : name_(options.room.empty() ? relay_default_room : options.room),
      log_(std::move(log)),
      executor_(std::move(executor)),
      lag_limit_(checked_lag_limit(options.lag)),
      room_(log_),
      source_(usable_nats_url(options.url), RoomSubjects(name_),
              std::chrono::duration_cast<Clock::duration>(options.delay), log_,
              [this] { executor_([] {}); }) {}

void RelayFeed::admit(Session& session, const v1::Hello& hello) {
  if (ended_) return session.close(CloseCode::stopped, stopped_relay);
  require_room(hello, name_);
  if (hello.role() != v1::ROLE_SPECTATOR) {
    throw Error("this is a relay, which takes only spectators; join without a name");
  }
  if (hello.see_as() != 0) {
    throw Refused(Refusal::player,
                  "a relay is not told what each player sees; ask the room's own server");
  }
  // The next turn answers it, at once if there is a state.
  waiters_[&session] = {hello.has_schema() ? std::optional(hello.schema().game()) : std::nullopt,
                        Clock::now() + waiter_patience};
}

void RelayFeed::handle(Session& session, const ClientFrame& frame) {
  if (!spectators_.contains(&session)) return;
  if (const auto inquiry = inquiry_in(frame)) {
    Attendees attendees;
    for (Session* each : spectators_) attendees.clients.push_back({each});
    return answer_inquiry(session, *inquiry, std::move(attendees));
  }
  session.sender().reject_command(frame, "a relay takes no commands");
}

void RelayFeed::release(Session& session) {
  waiters_.erase(&session);
  spectators_.erase(&session);
}

// A room that has ended in order to restart is worth waiting for.
bool RelayFeed::can_answer() const {
  const auto& ending = room_.ending();
  return caught_up_ &&
         (ending ? ending->code() != v1::Close::CODE_RESTARTING : room_.mirror() != nullptr);
}

bool RelayFeed::ready() {
  if (!source_.empty()) return true;
  const Clock::time_point now = Clock::now();
  return std::ranges::any_of(
      waiters_, [&](const auto& waiter) { return can_answer() || now >= waiter.second.deadline; });
}

void RelayFeed::tick(TimePoint now) {
  now_ = now;
  for (std::size_t bytes = 0; bytes < relay_turn_bytes;) {
    const std::optional<RelaySource::Delivery> delivery = source_.take();
    if (!delivery) break;
    if (delivery->payload) {
      bytes += delivery->payload->size() + 1;
      room_.receive(*delivery->payload, delivery->stored_at);
      while (const auto change = room_.advance()) show(*change);
    } else {
      caught_up_ = true;
    }
    // So that one who was waiting for a run misses none of its ticks.
    if (can_answer()) answer_waiters();
  }
  answer_waiters();
}

void RelayFeed::answer_waiters() {
  const Clock::time_point now = Clock::now();
  for (auto next = waiters_.begin(); next != waiters_.end();) {
    if (!can_answer() && now < next->second.deadline) {
      ++next;
      continue;
    }
    const auto waiter = waiters_.extract(next++);
    if (can_answer()) {
      welcome(*waiter.key(), waiter.mapped());
    } else {
      // A client that has been here before tries again after this code.
      waiter.key()->close(CloseCode::idle,
                          "the relay has nothing of the room " + quote(name_) + " to show yet");
    }
  }
}

void RelayFeed::welcome(Session& session, const Waiter& waiter) {
  if (room_.mirror() == nullptr) return close_with_ending(session);
  try {
    if (waiter.game) require_game(*waiter.game, room_.welcome().schema().game(), "relays");
  } catch (const Refused& refused) {
    return session.refuse(refused);
  }
  session.welcome(room_.welcome(), lag_limit_);
  session.inform("a spectator joined");
  spectators_.insert(&session);
  session.sender().send(*tick_, writer_, TickSender::Delivery::may_skip, now_);
  if (!room_.ending()) return;
  session.sender().send_last_state(*tick_, writer_);
  close_with_ending(session);
}

void RelayFeed::close_with_ending(Session& session) {
  session.close(static_cast<CloseCode>(room_.ending()->code()), room_.ending()->reason());
}

void RelayFeed::show(RelayedRoom::Change change) {
  using Change = RelayedRoom::Change;
  const WireMirror* mirror = room_.mirror();
  if (change == Change::end) {
    log_->info("the room has ended: {}", room_.ending()->reason());
    while (!spectators_.empty()) {
      Session& session = **spectators_.begin();
      TickSender& sender = session.sender();
      mirror != nullptr ? sender.send_last_state(*tick_, writer_) : sender.flush(*tick_, writer_);
      close_with_ending(session);
    }
    return;
  }

  if (change == Change::delta) {
    Formats formats;
    for (Session* session : spectators_) formats[session->sender().format()] = true;
    tick_.value().follow(*mirror, formats);
  } else {
    for (Session* session : spectators_) session->sender().flush(tick_.value(), writer_);
    tick_.emplace(*mirror, true, executor_).set_pace(room_.welcome().tick_rate());
  }
  if (change == Change::run) {
    log_->info("following a run of {} from tick {}", room_.welcome().schema().game(),
               mirror->tick());
    // A connection has one welcome. Clients come back after this code, as after a server's crash.
    return close_spectators(CloseCode::idle, "the room was started again");
  }
  if (change == Change::jump) log_->info("skipped ahead to tick {}", mirror->tick());
  for (Session* session : spectators_) {
    if (change == Change::jump) session->sender().restart();
    if (session->sender().thinned()) session->sender().prepare(*tick_);
  }
  for (Session* session : spectators_) {
    session->sender().send(*tick_, writer_, TickSender::Delivery::may_skip, now_);
  }
}

void RelayFeed::close_spectators(CloseCode code, const std::string& reason) {
  while (!spectators_.empty()) (*spectators_.begin())->close(code, reason);
}

void RelayFeed::stop() {
  ended_ = true;
  for (Session* session : spectators_) session->sender().flush(tick_.value(), writer_);
  close_spectators(CloseCode::stopped, stopped_relay);
  while (!waiters_.empty()) waiters_.begin()->first->close(CloseCode::stopped, stopped_relay);
}

std::optional<std::string> RelayFeed::finish() {
  stop();
  source_.stop();
  return std::nullopt;
}

}  // namespace tickwire::detail
