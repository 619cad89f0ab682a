#include "live/seats.hpp"

#include <spdlog/fmt/fmt.h>

#include <cmath>

#include "admission/secrets.hpp"
#include "server/session/client_frame.hpp"
#include "token/token_format.hpp"

namespace tickwire::detail {
namespace {

// An exception costs as much as handling this many bytes.
constexpr std::size_t malformed_command_cost_bytes = 1024;
// It bounds the inputs of a room that is held.
constexpr std::size_t most_arrivals_per_tick = 16'384;
// What a player may be rewound by besides its round trip: for jitter, its frames and its picture's
// delay. The ticks are those that the picture lags by at any rate.
constexpr std::chrono::milliseconds rewind_allowance{150};
constexpr std::uint64_t rewind_allowance_ticks = 2;

}  // namespace

// Nobody is connected to a restored room, which its game hears on the first tick.
void Seats::restore(const v1::SavedRoom& saved) {
  fates_.restore(saved);
  for (const v1::SavedPlayer& from : saved.players()) {
    const PlayerId id{from.id()};
    Seat& seat = seats_[id];
    seat.player = id;
    seat.secret_hash = from.secret_hash();
    seat.sent_home = saved.sent_home();
    seat.received = seat.acks.acked = from.acked();
    for (const auto& rejection : from.rejections()) {
      seat.acks.rejections.add(rejection.sequence(), rejection.reason());
    }
    by_secret_hash_[seat.secret_hash] = id;
    absent_.insert(id);
    if (!from.has_dropped_at()) queue_presence(seat, GameInput::Kind::drop);
  }
}

void Seats::save(v1::SavedRoom& saved) const {
  fates_.save(saved);
  for (v1::SavedPlayer& player : *saved.mutable_players()) {
    const Seat& seat = at(PlayerId{player.id()});
    player.set_secret_hash(seat.secret_hash);
    player.set_acked(seat.acks.acked);
    seat.acks.rejections.each_after(0, [&](std::uint64_t sequence, const std::string& reason) {
      v1::Rejection* rejection = player.add_rejections();
      rejection->set_sequence(sequence);
      rejection->set_reason(reason);
    });
  }
}

void Seats::require_capacity() const {
  if (arrivals_ < most_arrivals_per_tick) return;
  throw Refused(Refusal::clients, "too many players have come since the room's last tick");
}

Seat* Seats::find(const std::string& secret) {
  if (secret.empty()) return nullptr;
  const auto found = by_secret_hash_.find(hash_secret(secret));
  if (found == by_secret_hash_.end()) return nullptr;
  Seat& seat = seats_.at(found->second);
  return seat.leaving ? nullptr : &seat;
}

void Seats::resume(Seat& seat) {
  if (seat.session != nullptr) {
    seat.session->close(CloseCode::replaced, "the player resumed on another connection");
  }
  absent_.erase(seat.player);
  queue_presence(seat, GameInput::Kind::resume);
}

Seat& Seats::add(const v1::Hello& hello, CommandReader& reader) {
  if (hello.name().size() > max_player_name_bytes) {
    throw Error(fmt::format("a player's name may have {} bytes at most", max_player_name_bytes));
  }
  GameInput input{.kind = GameInput::Kind::join, .name = hello.name()};
  if (hello.has_join()) input.value = {0, reader.read_join_data(hello.join())};
  if (!hello.join_json().empty()) input.value = {0, reader.read_join_json(hello.join_json())};
  // The newest goes, so that a crowd which joins and drops pushes out only its own.
  if (!absent_.empty() && absent_.size() >= options_.limits.absent_players) {
    Seat& newest = seats_.at(*absent_.rbegin());
    fates_.add(newest.secret_hash, CloseCode::expired,
               "the room had too many absent players to keep this one; join it afresh",
               end_of_grace(game_.room().tick()));
    dismiss(newest);
  }
  input.player = game_.next_player_id();
  Seat& seat = seats_[input.player];
  seat.player = input.player;
  inputs_.push_back(std::move(input));
  return seat;
}

std::string Seats::connect(Seat& seat, Session& session, CommandReader reader) {
  ++arrivals_;
  seat.session = &session;
  seat.sent_home = false;
  seat.reader = std::move(reader);
  session.sender().acknowledge_for(&seat.acks);
  if (!seat.secret_hash.empty()) return {};
  std::string secret = new_secret();
  seat.secret_hash = hash_secret(secret);
  by_secret_hash_[seat.secret_hash] = seat.player;
  return secret;
}

void Seats::disconnect(Seat& seat) {
  std::exchange(seat.session, nullptr)->sender().acknowledge_for(nullptr);
  seat.reader.reset();
  if (seat.leaving) return;
  // The client sends them again if it resumes.
  if (const auto first = seat.commands.drop_waiting()) seat.received = *first - 1;
  seat.inputs.release_all(inputs_);
  seat.acks.inputs = {};
  absent_.insert(seat.player);
  queue_presence(seat, GameInput::Kind::drop);
}

void Seats::handle(Seat& seat, const ClientFrame& frame) {
  if (const auto& command = frame.command()) return queue_command(seat, *command);
  if (frame.message().has_leave()) dismiss(seat);
}

void Seats::dismiss(Seat& seat) {
  seat.leaving = true;
  absent_.erase(seat.player);
  seat.inputs.release_all(inputs_);
  seat.commands.release_all(inputs_);
  queue_presence(seat, GameInput::Kind::leave);
}

void Seats::queue_command(Seat& seat, const SentCommand& command) {
  if (command.sequence <= seat.received) return;
  if (seat.commands.unanswered() == command_window) {
    throw Refused(Refusal::command_rate,
                  fmt::format("the client sent more than {} commands without waiting for their "
                              "answers",
                              command_window));
  }
  seat.received = command.sequence;
  GameInput input{.player = seat.player, .sequence = seat.received, .held = command.held};
  if (command.seen && !game_.pasts().empty()) {
    input.seen = allowed_view_time(seat, *command.seen);
  }
  try {
    if (command.value || !command.held) {
      const auto [type, bytes] = command.value.value_or(SentValue());
      input.value = seat.reader->read_command(type, bytes);
    }
  } catch (const Error& error) {
    input.refusal = error.what();
  }
  const bool malformed = input.refusal.has_value();
  seat.commands.add(std::move(input));
  release_commands(seat);
  // Last, since it may close the session.
  if (malformed) seat.session->charge_extra(malformed_command_cost_bytes);
}

// As the command arrives, so that the time which it then waits for its tick is allowed too.
ViewTime Seats::allowed_view_time(const Seat& seat, const v1::ViewTime& claimed) const {
  const std::uint64_t now = game_.room().tick();
  std::uint64_t age = now;
  // In any other room, ticks have nothing to do with the time that a link takes.
  if (!options_.fast && !options_.lockstep) {
    const LinkFigures link = seat.session->link(seat.session->heard_at());
    const Seconds time =
        link.round_trip + rewind_allowance + (link.stride > 1 ? Seconds(link.lag) : Seconds());
    age = static_cast<std::uint64_t>(std::ceil(time.count() * options_.tick_rate)) +
          rewind_allowance_ticks + 2 * std::uint64_t{link.stride - 1} + (game_.far_period() - 1);
  }
  return ViewTime::from_proto(claimed).within(now - std::min(age, now), now, options_.tick_rate);
}

void Seats::release_commands(Seat& seat) {
  if (options_.fast || options_.lockstep) {
    seat.commands.release_all(released_);
  } else {
    seat.commands.release(released_, static_cast<double>(options_.limits.command_rate),
                          static_cast<double>(game_.room().tick()) / options_.tick_rate);
  }
  pass_on(seat);
}

void Seats::pass_on(Seat& seat) {
  const WireSchema& schema = game_.client_types().wire();
  for (GameInput& command : released_) {
    std::optional<std::string> buttons;
    if (command.value && schema.types()[command.value->type].each_tick) {
      buttons = schema.buttons(command.value->type, command.value->bytes);
    }
    if (buttons || !seat.inputs.empty()) {
      seat.inputs.add(std::move(command), std::move(buttons));
    } else {
      inputs_.push_back(std::move(command));
    }
  }
  released_.clear();
}

void Seats::queue_presence(const Seat& seat, GameInput::Kind kind) {
  inputs_.push_back({.kind = kind, .player = seat.player});
}

void Seats::take_inputs(std::vector<GameInput>& inputs) {
  arrivals_ = 0;
  fates_.forget(game_.room().tick());
  if (game_.client_types().each_tick() != nullptr) {
    for (auto& [id, seat] : seats_) {
      const std::uint32_t before = seat.acks.inputs.starved;
      seat.inputs.release(inputs_, longest_input_repeat(options_.tick_rate), seat.acks.inputs);
      starved_inputs_ += seat.acks.inputs.starved - before;
    }
  }
  inputs.clear();
  if (!options_.lockstep) return inputs.swap(inputs_);
  // Who was quicker must not matter. Not std::stable_sort, for which clang reports a deprecation
  // inside libstdc++ 12.
  std::multimap<PlayerId, GameInput*> by_player;
  for (GameInput& input : inputs_) by_player.emplace(input.player, &input);
  for (const auto& [player, input] : by_player) inputs.push_back(std::move(*input));
  inputs_.clear();
}

void Seats::note_outcomes(std::span<const GameInput> inputs, std::span<const Outcome> outcomes) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].kind != GameInput::Kind::command) continue;
    Seat& seat = seats_.at(inputs[i].player);
    seat.commands.note_answer();
    seat.acks.answer(inputs[i].sequence, outcomes[i].rejection);
  }
}

void Seats::remove(const Departure& departure) {
  Seat& seat = seats_.at(departure.player);
  seat.leaving = true;
  absent_.erase(departure.player);
  if (departure.code == CloseCode::kicked || departure.code == CloseCode::finished) {
    // Also with a connection, which may be one that the player has already lost.
    auto fate = fates_.add(seat.secret_hash, departure.code, departure.reason,
                           end_of_grace(game_.room().tick()));
    if (seat.session != nullptr) seat.session->tell(std::move(fate));
  } else if (seat.session != nullptr && departure.code == CloseCode::refused) {
    seat.session->refuse({Refusal::game_check, departure.reason});
  } else if (seat.session != nullptr) {
    seat.session->close(departure.code, departure.reason);
  }
  by_secret_hash_.erase(seat.secret_hash);
  seats_.erase(departure.player);
}

Fates Seats::end(CloseCode code, const std::string& reason) {
  for (const auto& [id, seat] : seats_) {
    if (seat.leaving) continue;
    std::uint64_t away_since = game_.room().tick();
    if (const auto player = game_.players().find(id);
        player != game_.players().end() && seat.session == nullptr) {
      away_since = player->second.dropped_at.value_or(away_since);
    }
    fates_.add(seat.secret_hash, code, reason, end_of_grace(away_since))->heard = seat.sent_home;
  }
  return fates_;
}

std::uint64_t Seats::end_of_grace(std::uint64_t from) const {
  return from + std::min(game_.grace_ticks(), UINT64_MAX - from);
}

}  // namespace tickwire::detail
