#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "command_queue.hpp"
#include "command_reader.hpp"
#include "rejections.hpp"
#include "subscription.hpp"

namespace tickwire::detail {

class Game;
class Replicator;
class Session;
struct PlayerState;

/// What a room keeps for one client. A player's seat outlasts its connections.
struct Seat {
  /// Nothing for a spectator.
  std::optional<PlayerId> player;
  /// Null while it has no connection.
  Session* session = nullptr;
  std::string secret_hash;
  std::optional<CommandReader> reader;
  /// It has asked to leave, so losing its connection is no drop.
  bool leaving = false;

  Viewer viewer;
  Subscription subscription;
  /// The player's entity at the last tick.
  EntityId me;

  /// The highest command numbers that were queued, and that were answered.
  std::uint64_t received = 0;
  std::uint64_t acked = 0;
  CommandQueue commands;
  Rejections rejections;
  /// What its client was last told.
  std::uint64_t told_acked = 0;
  EntityId told_me;

  /// Brings a player's `me`, viewer and subscription up to the replicator's last update.
  void look(const Game& game, const PlayerState& state, Replicator& replicator);
  void answer(std::uint64_t sequence, const std::string* rejection);
  /// Appends the fields of v1::Tick that are for this client alone.
  void put_news(std::string& out, bool snapshot);
};

}  // namespace tickwire::detail
