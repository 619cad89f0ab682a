#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/audience.hpp"
#include "tickwire/detail/component_type.hpp"
#include "tickwire/entity.hpp"

namespace tickwire {
namespace detail {
class Game;
}
class Room;

/// A handle to a player of a room, cheap to copy. Once the player has left, every call but `id`,
/// `room` and `present` throws. In a component, store the PlayerId.
class Player {
 public:
  Player(detail::Game& game, PlayerId id) : game_(&game), id_(id) {}

  PlayerId id() const { return id_; }
  operator PlayerId() const { return id_; }
  Room& room() const;
  /// False once it has left the room.
  bool present() const;
  /// False during its grace period, while it may still resume.
  bool connected() const;
  /// What the client calls itself. It need not be unique.
  const std::string& name() const;

  /// Its entity: made and given to the player when it joins, and destroyed when it leaves. If the
  /// game has destroyed it, the handle is dead.
  Entity entity() const;
  /// Makes another entity the player's own, and the player its owner. The old one is left as it is.
  void set_entity(EntityId id) const;

  /// Lets it see, or stops it from seeing, what is visible to or owned by a team.
  void sees(Team team, bool yes = true) const;
  /// The teams that it sees, in order.
  const std::vector<Team>& teams() const;
  /// On a grid, it looks from these entities instead of from its own.
  void set_viewpoints(std::vector<EntityId> entities) const;
  /// On a grid, it sees at least this far, instead of the room's radius.
  void set_view_radius(double radius) const;

  /// Thins its ticks until they take no more than this on average. 0 is no cap, as at first. It
  /// has no effect on a client of version 1.0, or in a room that is `fast` or in `lockstep`.
  void set_budget(std::size_t bytes_per_second) const;
  /// How far its mirror is behind the room, and the round trip of its link without any queue. Both
  /// are zero until it has said, without a connection, and for a client of version 1.0. A recording
  /// keeps what the game was told, so a game that goes by them still verifies.
  std::chrono::milliseconds lag() const;
  std::chrono::milliseconds round_trip_time() const;
  /// It gets one tick in so many: 1, 2, 4 ... 64.
  std::uint32_t stride() const;

  /// Sends an event to this player, and to spectators.
  template <class Event>
  void send(const Event& event) const {
    send_erased(detail::stored_type<Event>(), &event);
  }
  /// Inside the handler of this player's command or join: answers it with no. What the handler has
  /// written stays.
  void reject(std::string_view reason) const;
  /// Makes it leave at the end of this tick, and tells it why.
  void kick(std::string_view reason) const;

  friend bool operator==(const Player&, const Player&) = default;

 private:
  void send_erased(const detail::ComponentType& type, const void* event) const;

  detail::Game* game_;
  PlayerId id_;
};

template <>
inline constexpr bool detail::is_handle<Player> = true;

}  // namespace tickwire
