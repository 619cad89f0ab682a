#include "relay_feed.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "json_text.hpp"
#include "recorded_delta.hpp"
#include "session.hpp"
#include "settings.hpp"

namespace tickwire::detail {
namespace {

// Less than a client waits for an answer, so that it learns the reason.
constexpr std::chrono::seconds guest_patience{8};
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
      room_(log_),
      source_(usable_nats_url(options.url), RoomSubjects(name_),
              std::chrono::duration_cast<Clock::duration>(options.delay), log_,
              [this] { executor_([] {}); }) {}

void RelayFeed::admit(Session& session, const v1::Hello& hello) {
  if (ended_) return session.close(CloseCode::stopped, stopped_relay);
  if (!hello.room().empty() && hello.room() != name_) {
    throw Refused(Refusal::room,
                  "there is no room " + quote(hello.room()) + " (known: " + name_ + ")");
  }
  if (hello.role() != v1::ROLE_SPECTATOR) {
    throw Error("this is a relay, which takes only spectators; join without a name");
  }
  // The next turn answers it, at once if there is a state.
  guests_[&session] = {hello.has_schema() ? std::optional(hello.schema().game()) : std::nullopt,
                       Clock::now() + guest_patience};
}

void RelayFeed::handle(Session& session, const v1::ClientMessage& message) {
  const auto found = spectators_.find(&session);
  if (found == spectators_.end()) return;
  Seat& seat = found->second;
  seat.rejections.confirm(message.confirmed());
  if (message.command().sequence() > seat.acked) {
    const std::string reason = "a relay takes no commands";
    seat.answer(message.command().sequence(), &reason);
  }
}

void RelayFeed::release(Session& session) {
  guests_.erase(&session);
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
      guests_, [&](const auto& guest) { return can_answer() || now >= guest.second.deadline; });
}

void RelayFeed::tick() {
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
    if (can_answer()) answer_guests();
  }
  answer_guests();
}

void RelayFeed::answer_guests() {
  const Clock::time_point now = Clock::now();
  for (auto next = guests_.begin(); next != guests_.end();) {
    if (!can_answer() && now < next->second.deadline) {
      ++next;
      continue;
    }
    const auto guest = guests_.extract(next++);
    if (can_answer()) {
      welcome(*guest.key(), guest.mapped());
    } else {
      // A client that has been here before tries again after this code.
      guest.key()->close(CloseCode::idle,
                         "the relay has nothing of the room " + quote(name_) + " to show yet");
    }
  }
}

void RelayFeed::welcome(Session& session, const Guest& guest) {
  if (room_.mirror() == nullptr) return close_with_ending(session);
  const std::string& game = room_.welcome().schema().game();
  if (guest.game && *guest.game != game) {
    return session.refuse({Refusal::hello, "the client is for the game " + quote(*guest.game) +
                                               ", and this server relays " + quote(game)});
  }
  v1::ServerMessage message;
  *message.mutable_welcome() = room_.welcome();
  session.send(message);
  session.inform("a spectator joined");
  Seat& seat = spectators_[&session];
  seat.session = &session;
  send_tick(seat, true);
  if (room_.ending()) close_with_ending(session);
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
      Seat& seat = spectators_.begin()->second;
      // One that had fallen behind still gets the last state.
      if (mirror != nullptr && seat.session->awaits_snapshot()) send_tick(seat, true);
      close_with_ending(*seat.session);
    }
    return;
  }

  deltas_ = {};
  snapshot_.reset();
  events_.clear();
  put_events(events_, mirror->changes());
  if (change == Change::run) {
    log_->info("following a run of {} from tick {}", room_.welcome().schema().game(),
               mirror->tick());
    // A connection has one welcome. Clients come back after this code, as after a server's crash.
    return close_spectators(CloseCode::idle, "the room was started again");
  }
  if (change == Change::jump) log_->info("skipped ahead to tick {}", mirror->tick());
  for (auto& [session, seat] : spectators_) {
    if (change == Change::jump) session->restart_stream();
    send_tick(seat, false);
  }
}

const Sections& RelayFeed::delta(Encoding encoding) {
  std::optional<Sections>& sections = deltas_.at(static_cast<std::size_t>(encoding));
  if (!sections) {
    const std::vector<std::string_view> pieces(room_.pieces().begin(), room_.pieces().end());
    sections = mirrored_delta(pieces, room_.mirror()->state(), room_.mirror()->changes(), encoding);
  }
  return *sections;
}

void RelayFeed::send_tick(Seat& seat, bool must_arrive) {
  Session& session = *seat.session;
  const Session::Turn turn = session.next_turn(must_arrive);
  if (turn == Session::Turn::nothing) return;
  const WireMirror& mirror = *room_.mirror();
  if (turn == Session::Turn::snapshot) {
    if (!snapshot_) snapshot_ = encode_later(mirror.state().groups(), executor_);
    writer_.begin_snapshot(session.outbox(), mirror.tick(), true);
    writer_.add(*snapshot_);
  } else {
    writer_.begin_delta(session.outbox(), mirror.tick());
    writer_.add(delta(session.encoding()));
  }
  writer_.add_fields(events_);
  news_.clear();
  seat.put_news(news_, turn == Session::Turn::snapshot);
  writer_.add_fields(news_);
  writer_.finish();
  session.end_turn(turn, mirror.tick());
}

void RelayFeed::close_spectators(CloseCode code, const std::string& reason) {
  while (!spectators_.empty()) spectators_.begin()->first->close(code, reason);
}

void RelayFeed::stop() {
  ended_ = true;
  close_spectators(CloseCode::stopped, stopped_relay);
  while (!guests_.empty()) guests_.begin()->first->close(CloseCode::stopped, stopped_relay);
}

std::optional<std::string> RelayFeed::finish() {
  stop();
  source_.stop();
  return std::nullopt;
}

}  // namespace tickwire::detail
