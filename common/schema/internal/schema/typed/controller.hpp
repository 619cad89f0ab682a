// How a room and a client agree on which entities the client predicts, and on which of the room's
// is one that the client has already made.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>

#include "schema/typed/local_schema.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// Names an entity by how systems came to make it for a player.
struct Birth {
  /// The sequence number of that tick's input. It is 0 for an entity that came about otherwise.
  std::uint64_t input = 0;
  /// The entity's first predicted component, as a position among those in order of name.
  std::uint32_t kind = 0;
  /// How many of that kind were made for the player before it in that tick.
  std::uint32_t order = 0;

  friend auto operator<=>(const Birth&, const Birth&) = default;
};
BOOST_DESCRIBE_STRUCT(Birth, (), (input, kind, order))

/// An owner-only component of each entity that a player owns and that has a predicted component.
struct Controller {
  PlayerId player{};
  Birth birth;
};
BOOST_DESCRIBE_STRUCT(Controller, (), (player, birth))

/// As Birth::kind. Nothing if the entity holds no unnamed predicted component.
std::optional<std::uint32_t> predicted_kind(const LocalSchema& schema, const Registry& registry,
                                            EntityId id);

/// Names one player's births of one tick. Count them in the order in which they were made.
class BirthCounter {
 public:
  explicit BirthCounter(std::uint64_t input) : input_(input) {}

  Birth next(std::uint32_t kind) { return {input_, kind, counts_[kind]++}; }

 private:
  std::uint64_t input_;
  std::map<std::uint32_t, std::uint32_t> counts_;
};

}  // namespace tickwire::detail
