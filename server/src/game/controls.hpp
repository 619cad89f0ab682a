#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "game/game_input.hpp"
#include "game/player_state.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// For how many ticks a room repeats an input whose successor is missing.
std::uint32_t longest_input_repeat(double tick_rate);

/// Gives each player's input to the entities that it controls, and marks those for its client. It
/// does nothing for a game that has no input and predicts nothing.
class Controls {
 public:
  /// `schema` is of the client form.
  Controls(Registry& registry, const LocalSchema& schema, double tick_rate);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;
  ~Controls() { birth_hook_.remove(); }

  bool is_input(TypeNumber type) const { return input_ != nullptr && input_->number == type; }
  /// Of several in one tick, the last counts.
  void take(const GameInput& input);
  /// For a player that has lost its connection or left.
  void forget(PlayerId player) { sticks_.erase(player); }

  /// Call these two around each tick's systems.
  void hand_out(const std::map<PlayerId, PlayerState>& players);
  void mark_entities();

  /// What the player was looking at as it sent this tick's input.
  std::optional<ViewTime> seen_by(PlayerId player) const;
  /// Whether the player's client has been told to predict a living entity.
  bool predicts(PlayerId player, EntityId id) const;

 private:
  struct Stick {
    ErasedObject value;
    ErasedObject previous;
    /// The one that has come for the next `hand_out`.
    std::optional<GameInput> next;
    /// Of `value`, or of the input that it stands in for. It is 0 while `value` is the default.
    std::uint64_t sequence = 0;
    std::uint32_t repeats_left = 0;
    std::optional<ViewTime> seen;
  };

  Stick& stick_of(PlayerId player);
  void advance(Stick& stick) const;
  /// The player that owns an entity with a predicted component.
  std::optional<PlayerId> controller_of(EntityId id) const;
  std::vector<EntityId> holders_of(const ComponentType& type) const;

  Registry& registry_;
  LocalSchema schema_;
  const LocalType* input_;
  std::optional<Decoder> decoder_;
  std::uint32_t longest_repeat_;
  std::map<PlayerId, Stick> sticks_;
  // What the running tick's systems have made, in order.
  std::vector<EntityId> born_;
  Hook birth_hook_;
};

}  // namespace tickwire::detail
