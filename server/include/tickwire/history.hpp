#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <type_traits>

#include "tickwire/room.hpp"

namespace tickwire {
namespace detail {

class Past;

/// A History, with its type erased.
class Rewinder {
 public:
  Rewinder(Room& room, const ComponentType& type, std::chrono::duration<double> limit);

  /// Visits all that the player drew, or `only` that one.
  void visit(Player player, std::optional<EntityId> only,
             const std::function<void(Entity, const void*)>& fn) const;

 private:
  Game* game_;
  const Past* past_;
};

}  // namespace detail

/// Remembers one component's recent values, to judge a shot by what the shooter had on its screen:
///
///     History<Pawn> past{room, 500ms};
///     room.on_command([past](Player player, const Fire& fire) {
///       past.seen_by(player).each([&](Entity target, const Pawn& was) { ... });
///     });
///
/// It is a handle that lasts as long as its room, so capture it by value. Saves keep the values.
template <class T>
class History {
 public:
  /// The entities that a player saw and that still live, with the T that it drew. Those that the
  /// player controls have their present T, since it predicts them.
  class Seen {
   public:
    /// Calls `fn(Entity, const T&)` for each, in order of id. `fn` may change anything.
    template <class Fn>
    void each(Fn fn) const {
      static_assert(std::is_invocable_v<Fn&, Entity, const T&>,
                    "tickwire: a rewind's each takes fn(Entity, const T& was)");
      rewinder_.visit(player_, std::nullopt, [&](Entity entity, const void* was) {
        fn(entity, *static_cast<const T*>(was));
      });
    }
    /// Nothing if that entity is not among them.
    std::optional<T> find(EntityId id) const {
      std::optional<T> found;
      rewinder_.visit(player_, id,
                      [&](Entity, const void* was) { found = *static_cast<const T*>(was); });
      return found;
    }

   private:
    friend History;
    Seen(detail::Rewinder rewinder, Player player) : rewinder_(rewinder), player_(player) {}

    detail::Rewinder rewinder_;
    Player player_;
  };

  /// No player is rewound by more than `limit`, which is up to 10 seconds. Make it in the set-up
  /// function. Throws if T is not a component of the schema.
  History(Room& room, std::chrono::duration<double> limit)
      : rewinder_(room, detail::stored_type<T>(), limit) {}

  /// In the handler of that player's command: as it sent the command. Elsewhere: as it sent this
  /// tick's input. Without either, it is the last tick.
  Seen seen_by(Player player) const { return {rewinder_, player}; }

 private:
  detail::Rewinder rewinder_;
};

}  // namespace tickwire
