// The half of a room's feed that listens: who is let in, and what they send.
#include <spdlog/logger.h>

#include <algorithm>

#include "json_text.hpp"
#include "room_feed.hpp"
#include "secrets.hpp"
#include "session.hpp"
#include "tickwire/v1/room.pb.h"
#include "token_reader.hpp"

namespace tickwire::detail {
namespace {

// An exception costs as much as handling this many bytes.
constexpr std::size_t malformed_command_cost_bytes = 1024;
// It bounds the inputs of a room that is held.
constexpr std::size_t most_arrivals_per_tick = 16'384;

}  // namespace

// Nobody is connected to a restored room, which its game hears on the first tick.
void RoomFeed::restore_seats() {
  const v1::SavedRoom& saved = *game_.restored();
  continues_.assign(saved.continues().begin(), saved.continues().end());
  for (const v1::SavedPlayer& from : saved.players()) {
    const PlayerId id{from.id()};
    Seat& seat = players_[id];
    seat.player = id;
    seat.secret_hash = from.secret_hash();
    seat.received = seat.acked = from.acked();
    for (const auto& rejection : from.rejections()) {
      seat.rejections.add(rejection.sequence(), rejection.reason());
    }
    players_by_secret_hash_[seat.secret_hash] = id;
    absent_.insert(id);
    if (!from.has_dropped_at()) queue_presence(seat, v1::Input::PRESENCE_DROPPED);
  }
}

void RoomFeed::admit(Session& session, const v1::Hello& hello) {
  if (ending_) return session.close(ending_->code, ending_->reason);
  if (!hello.room().empty() && hello.room() != options_.name) {
    throw Refused(Refusal::room,
                  "there is no room " + quote(hello.room()) + " (known: " + options_.name + ")");
  }
  const WireSchema& own = game_.client_types().wire();
  if (hello.has_schema() && hello.schema().game() != own.game()) {
    throw Error("the client is for the game " + quote(hello.schema().game()) +
                ", and this server hosts " + quote(own.game()));
  }
  if (hello.role() == v1::ROLE_PLAYER && arrivals_ >= most_arrivals_per_tick) {
    throw Refused(Refusal::clients, "too many players have come since the room's last tick");
  }
  CommandReader reader(
      hello.has_schema() ? WireSchema::from_proto(hello.schema(), Lanes::none) : own,
      game_.client_types(), options_.limits.command_nesting);
  session.set_terms(options_.limits.queued_bytes, !skips_nobody());

  Seat* seat = nullptr;
  if (hello.role() == v1::ROLE_SPECTATOR) {
    seat = &spectators_[&session];
    session.inform("a spectator joined");
  } else if (Seat* resumed = find_resumed_seat(hello)) {
    seat = resumed;
    if (seat->session)
      seat->session->close(CloseCode::replaced, "the player resumed on another connection");
    absent_.erase(*seat->player);
    queue_presence(*seat, v1::Input::PRESENCE_RESUMED);
    session.inform(fmt::format("player {} resumed", static_cast<std::uint32_t>(*seat->player)));
  } else if (hello.run() == run_ || std::ranges::count(continues_, hello.run()) != 0) {
    return session.close(CloseCode::expired, "the room no longer has this player; join it afresh");
  } else {
    session.require_may_join();
    seat = &seat_new_player(hello, reader);
    session.inform(fmt::format("player {} joined as {}", static_cast<std::uint32_t>(*seat->player),
                               quote(hello.name())));
  }
  if (seat->player) ++arrivals_;
  seat->session = &session;
  seat->reader = std::move(reader);
  seats_[&session] = seat;
  welcome(*seat);
}

Seat* RoomFeed::find_resumed_seat(const v1::Hello& hello) {
  if (hello.secret().empty()) return nullptr;
  const auto found = players_by_secret_hash_.find(hash_secret(hello.secret()));
  if (found == players_by_secret_hash_.end()) return nullptr;
  Seat& seat = players_.at(found->second);
  return seat.leaving ? nullptr : &seat;
}

Seat& RoomFeed::seat_new_player(const v1::Hello& hello, CommandReader& reader) {
  if (hello.name().size() > max_player_name_bytes) {
    throw Error(fmt::format("a player's name may have {} bytes at most", max_player_name_bytes));
  }
  v1::Input input;
  input.mutable_join()->set_name(hello.name());
  if (hello.has_join()) input.mutable_join()->set_data(reader.read_join_data(hello.join()));
  if (!hello.join_json().empty()) {
    input.mutable_join()->set_data(reader.read_join_json(hello.join_json()));
  }
  // The newest goes, so that a crowd which joins and drops pushes out only its own.
  if (!absent_.empty() && absent_.size() >= options_.limits.absent_players) {
    dismiss(players_.at(*absent_.rbegin()));
  }
  const PlayerId id = game_.next_player_id();
  input.set_player(static_cast<std::uint32_t>(id));
  *inputs_->add_inputs() = std::move(input);
  Seat& seat = players_[id];
  seat.player = id;
  return seat;
}

void RoomFeed::welcome(Seat& seat) {
  v1::ServerMessage message;
  *message.mutable_welcome() = *welcome_;
  message.mutable_welcome()->set_player(
      static_cast<std::uint32_t>(seat.player.value_or(PlayerId())));
  message.mutable_welcome()->set_received(seat.received);
  seat.session->send(message);
  if (!seat.player) return send_tick(seat, true);

  // A player's first snapshot waits for the tick that lets it in.
  if (!seat.secret_hash.empty()) return;
  const std::string secret = new_secret();
  seat.secret_hash = hash_secret(secret);
  players_by_secret_hash_[seat.secret_hash] = *seat.player;
  message.mutable_credentials()->set_secret(secret);
  seat.session->send(message);
}

void RoomFeed::handle(Session& session, const v1::ClientMessage& message) {
  Seat& seat = *seats_.at(&session);
  seat.rejections.confirm(message.confirmed());
  if (message.has_command()) return queue_command(seat, message);
  if (message.has_leave() && seat.player) dismiss(seat);
}

void RoomFeed::dismiss(Seat& seat) {
  seat.leaving = true;
  absent_.erase(*seat.player);
  seat.commands.release_all(*inputs_);
  queue_presence(seat, v1::Input::PRESENCE_LEFT);
}

void RoomFeed::queue_command(Seat& seat, const v1::ClientMessage& message) {
  const v1::Command& command = message.command();
  if (command.sequence() <= seat.received) return;
  if (!seat.player) {
    const std::string reason = "a spectator cannot send commands; join with a name";
    return seat.answer(seat.received = command.sequence(), &reason);
  }
  if (seat.commands.unanswered() == command_window) {
    throw Refused(Refusal::command_rate,
                  fmt::format("the client sent more than {} commands without waiting for their "
                              "answers",
                              command_window));
  }
  seat.received = command.sequence();
  v1::Input input;
  input.set_player(static_cast<std::uint32_t>(*seat.player));
  input.mutable_command()->set_sequence(command.sequence());
  try {
    auto [type, value] = seat.reader->read_command(command.value().type(), command.value().value());
    input.mutable_command()->mutable_value()->set_type(type);
    input.mutable_command()->mutable_value()->set_value(std::move(value));
  } catch (const Error& error) {
    input.set_rejection(error.what());
  }
  const bool malformed = input.has_rejection();
  seat.commands.add(std::move(input));
  release_commands(seat);
  // Last, since it may close the session.
  if (malformed) seat.session->charge_extra(malformed_command_cost_bytes);
}

void RoomFeed::release_commands(Seat& seat) {
  if (skips_nobody()) return seat.commands.release_all(*inputs_);
  seat.commands.release(*inputs_, static_cast<double>(options_.limits.command_rate),
                        static_cast<double>(room().tick()) / options_.tick_rate);
}

void RoomFeed::queue_presence(const Seat& seat, int presence) {
  v1::Input& input = *inputs_->add_inputs();
  input.set_player(static_cast<std::uint32_t>(*seat.player));
  input.set_presence(static_cast<v1::Input::Presence>(presence));
}

void RoomFeed::release(Session& session) {
  Seat& seat = *seats_.at(&session);
  seats_.erase(&session);
  seat.session = nullptr;
  seat.reader.reset();
  if (!seat.player) {
    spectators_.erase(&session);
  } else if (!seat.leaving) {
    // The client sends them again if it resumes.
    if (const auto first = seat.commands.drop_waiting()) seat.received = *first - 1;
    absent_.insert(*seat.player);
    queue_presence(seat, v1::Input::PRESENCE_DROPPED);
  }
}

void RoomFeed::remove_seat(const Departure& departure) {
  Seat& seat = players_.at(departure.player);
  departures_log_.inform(
      *log_, fmt::format("player {} is gone: {}", static_cast<std::uint32_t>(departure.player),
                         departure.reason));
  seat.leaving = true;
  absent_.erase(departure.player);
  if (seat.session != nullptr && departure.code == CloseCode::refused) {
    seat.session->refuse({Refusal::game_check, departure.reason});
  } else if (seat.session != nullptr) {
    seat.session->close(departure.code, departure.reason);
  }
  players_by_secret_hash_.erase(seat.secret_hash);
  players_.erase(departure.player);
}

}  // namespace tickwire::detail
