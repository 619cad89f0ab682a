#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "live/command_queue.hpp"
#include "live/command_reader.hpp"
#include "live/fates.hpp"
#include "live/game_records.hpp"
#include "live/input_buffer.hpp"
#include "server/session/session.hpp"

namespace tickwire::detail {

struct SentCommand;

/// What a room keeps for one player. It outlasts the player's connections.
struct Seat {
  PlayerId player{};
  /// Null while it has no connection.
  Session* session = nullptr;
  std::string secret_hash;
  std::optional<CommandReader> reader;
  /// It has asked to leave, so losing its connection is no drop.
  bool leaving = false;
  /// An earlier run of the room has told it not to come back, and it has not.
  bool sent_home = false;
  /// The highest command number that was queued.
  std::uint64_t received = 0;
  CommandQueue commands;
  InputBuffer inputs;
  Acknowledgements acks;
};

/// The players of a live room, as the server knows them. It turns their coming and going, and their
/// commands, into the inputs of the game's next step.
class Seats {
 public:
  /// `game` and `options` must outlast it.
  Seats(Game& game, const RoomOptions& options) : game_(game), options_(options) {}

  const Seat& at(PlayerId player) const { return seats_.at(player); }
  void restore(const v1::SavedRoom& saved);
  /// Adds what it knows to the players that `saved` has.
  void save(v1::SavedRoom& saved) const;

  /// Throws Refused if too many players have come since the last tick.
  void require_capacity() const;
  /// Null if no player can resume with this secret.
  Seat* find(const std::string& secret);
  /// Closes any connection that the seat still has.
  void resume(Seat& seat);
  /// Throws if the name or the join data is not valid.
  Seat& add(const v1::Hello& hello, CommandReader& reader);
  /// Follows `resume` or `add`. Returns a new player's secret, which is kept only as a hash.
  std::string connect(Seat& seat, Session& session, CommandReader reader);
  void disconnect(Seat& seat);
  /// Takes a command, or the wish to leave.
  void handle(Seat& seat, const ClientFrame& frame);
  /// Passes on as many of its waiting commands as its rate allows by now.
  void release_commands(Seat& seat);

  /// Replaces `inputs` with those of the next step.
  void take_inputs(std::vector<GameInput>& inputs);
  void note_outcomes(std::span<const GameInput> inputs, std::span<const Outcome> outcomes);
  /// Tells the player why: now, or when it comes back.
  void remove(const Departure& departure);

  /// How often a player's input has been missing.
  std::uint64_t starved_inputs() const { return starved_inputs_; }
  const Fates& fates() const { return fates_; }
  /// The room is over. Returns the fates of all its players, for the caller to tell.
  Fates end(CloseCode code, const std::string& reason);

 private:
  void queue_command(Seat& seat, const SentCommand& command);
  ViewTime allowed_view_time(const Seat& seat, const v1::ViewTime& claimed) const;
  void pass_on(Seat& seat);
  void queue_presence(const Seat& seat, GameInput::Kind kind);
  void dismiss(Seat& seat);
  std::uint64_t end_of_grace(std::uint64_t from) const;

  Game& game_;
  const RoomOptions& options_;
  std::map<PlayerId, Seat> seats_;
  std::map<std::string, PlayerId> by_secret_hash_;
  std::set<PlayerId> absent_;
  Fates fates_;
  std::vector<GameInput> inputs_;
  // Commands between their seat's queue and its buffer.
  std::vector<GameInput> released_;
  // Players who have joined or resumed since the last tick.
  std::size_t arrivals_ = 0;
  std::uint64_t starved_inputs_ = 0;
};

}  // namespace tickwire::detail
