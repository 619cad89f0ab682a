// What goes into one step of a game, and what comes out of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "replication/send/visibility.hpp"
#include "replication/state/view_time.hpp"
#include "server/session/link_figures.hpp"
#include "tickwire/audience.hpp"
#include "tickwire/close_code.hpp"

namespace tickwire::detail {

/// A value of one of the game's types, in the schema's canonical form. The game gets a copy that is
/// made from this, so a recording gives it exactly the same again.
struct GameValue {
  TypeNumber type = 0;
  std::string bytes;
};

/// One thing that reaches a game from outside.
struct GameInput {
  enum class Kind { join, drop, resume, leave, command, post };

  Kind kind = Kind::command;
  /// None for a post.
  PlayerId player{};
  /// Of a join.
  std::string name;
  /// Of a command.
  std::uint64_t sequence = 0;
  /// A command, what was posted, or join data, whose type is not used.
  std::optional<GameValue> value;
  /// Set, in place of the value, for a command that could not be read.
  std::optional<std::string> refusal;
  /// These two are as in v1::Command.
  bool held = false;
  std::optional<ViewTime> seen;
};

struct Outcome {
  std::optional<std::string> rejection;
  /// What the handler threw. No client is told this.
  std::optional<std::string> error;
};

struct SentEvent {
  GameValue value;
  /// The entity whose viewers get it, if it was sent that way.
  EntityId seen;
  /// Its audience. For an entity, that at the end of the tick; or if it has died by then, that at
  /// the time of sending; or nothing if it was already dead.
  std::optional<Exposure> exposure;
};

struct Departure {
  PlayerId player;
  CloseCode code;
  std::string reason;
};

struct StepResult {
  /// One for each input.
  std::vector<Outcome> outcomes;
  /// Those of the tick, after those that were sent since the one before.
  std::vector<SentEvent> events;
  std::vector<Departure> departures;
  /// The connections that the game has asked about, if it got another answer than the last time.
  std::map<PlayerId, LinkFigures> links;
  /// Whether `on_save` handlers ran, and what one of them threw.
  bool prepared_save = false;
  std::optional<std::string> save_error;
};

}  // namespace tickwire::detail
