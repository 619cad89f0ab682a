// The half of a room's feed that listens: who is let in, and what they send.
#include <spdlog/logger.h>

#include <algorithm>

#include "json_text.hpp"
#include "room_feed.hpp"
#include "secrets.hpp"
#include "session.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {
namespace {

constexpr std::size_t max_name_bytes = 64;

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
      seat.rejections.push_back({rejection.sequence(), rejection.reason()});
    }
    players_by_secret_hash_[seat.secret_hash] = id;
    if (!from.has_dropped_at()) queue_presence(seat, v1::Input::PRESENCE_DROPPED);
  }
}

void RoomFeed::admit(Session& session, const v1::Hello& hello) {
  if (ending_) return session.close(ending_->code, ending_->reason);
  if (!hello.room().empty() && hello.room() != options_.name) {
    throw Error("there is no room " + quote(hello.room()) + " (known: " + options_.name + ")");
  }
  const WireSchema& own = game_.client_types().wire();
  const WireSchema theirs = hello.has_schema() ? WireSchema::from_proto(hello.schema()) : own;
  if (theirs.game() != own.game()) {
    throw Error("the client is for the game " + quote(theirs.game()) + ", and this server hosts " +
                quote(own.game()));
  }
  CommandReader reader(theirs, game_.client_types());

  Seat* seat = nullptr;
  if (hello.role() == v1::ROLE_SPECTATOR) {
    seat = &spectators_[&session];
    log_->info("{}: a spectator joined", session.peer());
  } else if (Seat* resumed = find_resumed_seat(hello)) {
    seat = resumed;
    if (seat->session)
      seat->session->close(CloseCode::replaced, "the player resumed on another connection");
    queue_presence(*seat, v1::Input::PRESENCE_RESUMED);
    log_->info("{}: player {} resumed", session.peer(), static_cast<std::uint32_t>(*seat->player));
  } else if (hello.run() == run_ || std::ranges::count(continues_, hello.run()) != 0) {
    return session.close(CloseCode::expired, "the room no longer has this player; join it afresh");
  } else {
    seat = &seat_new_player(hello, reader);
    log_->info("{}: player {} joined as {}", session.peer(),
               static_cast<std::uint32_t>(*seat->player), quote(hello.name()));
  }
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
  if (hello.name().size() > max_name_bytes) {
    throw Error("a player's name may have " + std::to_string(max_name_bytes) + " bytes at most");
  }
  v1::Input input;
  input.mutable_join()->set_name(hello.name());
  if (hello.has_join()) input.mutable_join()->set_data(reader.read_join_data(hello.join()));
  if (!hello.join_json().empty()) {
    input.mutable_join()->set_data(reader.read_join_json(hello.join_json()));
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
  seat.confirm(message.confirmed());
  if (message.has_command()) queue_command(seat, message);
  if (message.has_leave() && seat.player) {
    seat.leaving = true;
    queue_presence(seat, v1::Input::PRESENCE_LEFT);
  }
}

void RoomFeed::queue_command(Seat& seat, const v1::ClientMessage& message) {
  const v1::Command& command = message.command();
  if (command.sequence() <= seat.received) return;
  if (!seat.player) {
    const std::string reason = "a spectator cannot send commands; join with a name";
    return seat.answer(seat.received = command.sequence(), &reason);
  }
  if (seat.waiting_commands == command_window) {
    throw Error("the client sent more than " + std::to_string(command_window) +
                " commands for one tick");
  }
  ++seat.waiting_commands;
  seat.received = command.sequence();
  v1::Input& input = *inputs_->add_inputs();
  input.set_player(static_cast<std::uint32_t>(*seat.player));
  input.mutable_command()->set_sequence(command.sequence());
  try {
    auto [type, value] = seat.reader->read_command(command.value().type(), command.value().value());
    input.mutable_command()->mutable_value()->set_type(type);
    input.mutable_command()->mutable_value()->set_value(std::move(value));
  } catch (const Error& error) {
    input.set_rejection(error.what());
  }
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
    queue_presence(seat, v1::Input::PRESENCE_DROPPED);
  }
}

void RoomFeed::remove_seat(const Departure& departure) {
  Seat& seat = players_.at(departure.player);
  log_->info("player {} is gone: {}", static_cast<std::uint32_t>(departure.player),
             departure.reason);
  seat.leaving = true;
  if (seat.session != nullptr) seat.session->close(departure.code, departure.reason);
  players_by_secret_hash_.erase(seat.secret_hash);
  players_.erase(departure.player);
}

}  // namespace tickwire::detail
