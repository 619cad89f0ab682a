// What the systems that a room and its clients share can take, besides components.
#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>

#include "tickwire/audience.hpp"
#include "tickwire/ecs.hpp"
#include "tickwire/schema.hpp"

namespace tickwire {

/// A player's input for this tick, where T is the schema's `each_tick` command. It is a component
/// of the player's entity, and of each entity that the player owns and that has a `predicted`
/// component. A game can set one itself, with no `player`, on an entity that the computer plays.
template <class T>
struct Input {
  T value{};
  /// That of the tick before.
  T previous{};
  PlayerId player{};

  const T& operator*() const { return value; }
  const T* operator->() const { return &value; }
  /// Whether this button has just gone down: `stick.pressed(&Stick::jump)`.
  template <class Owner>
  bool pressed(bool Owner::* button) const {
    return value.*button && !(previous.*button);
  }

  BOOST_DESCRIBE_CLASS(Input, (), (value, previous, player), (), ())
};

/// The tick that a system is running, in a room or in a client's prediction.
struct Step {
  /// Of game time, in one tick.
  double seconds = 0;
  /// On a client it is the tick in which the room is expected to use this input.
  std::uint64_t tick = 0;
  /// To read what is not predicted, such as walls. On a client it is the mirror.
  const Registry& world;
  /// Components were set from outside before this step: it is the first, or the first after a
  /// rollback. Bring a physics world in line with them now.
  bool restored = false;
  /// A client has predicted this input before. Play no sound and start no effect again.
  bool replayed = false;
};

template <>
inline constexpr bool detail::is_step<Step> = true;

template <class T>
struct detail::InputOf {
  static constexpr InputType type{
      &type_of<Input<T>>,
      [](Entity entity, const void* value, const void* previous, PlayerId player) {
        entity.set(
            Input<T>{*static_cast<const T*>(value), *static_cast<const T*>(previous), player});
      },
      [](const void* input) { return static_cast<const Input<T>*>(input)->player; }};
};

}  // namespace tickwire
