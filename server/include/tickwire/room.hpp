#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tickwire/audience.hpp"
#include "tickwire/detail/parameter_of.hpp"
#include "tickwire/ecs.hpp"
#include "tickwire/player.hpp"
#include "tickwire/random.hpp"
#include "tickwire/schema.hpp"

namespace tickwire {
namespace detail {
class Rewinder;
}

/// One registry, its systems and its players, ticking at a fixed rate. A tick applies the inputs
/// that have arrived, runs the systems, and sends what changed. Game code needs no locks, and only
/// `post` may be called from another thread. A system can take a `Room&`.
class Room {
 public:
  explicit Room(detail::Game& game) : game_(&game) {}
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  /// Once the room runs, assigning to it or loading into it throws. See `reset_world`.
  Registry& registry() { return *registry_; }
  const Registry& registry() const { return *registry_; }
  Systems& systems();
  /// Seeded, and saved with the room.
  Random& random() { return random_; }
  const std::string& name() const;
  /// The tick that is running, or else the last one. The starting state is tick 0.
  std::uint64_t tick() const { return tick_; }
  /// The seconds of game time in one tick.
  double time_step() const { return time_step_; }

  /// In the order in which they joined, with those in their grace period, and the one that
  /// `on_join` or `on_leave` runs for.
  std::vector<Player> players() const;
  /// Nothing if it has left.
  std::optional<Player> find(PlayerId id) const;

  /// Declares a setting, which `--set NAME=VALUE` can give, and returns its value. Call it in the
  /// set-up function. A value that does not fit stops the room from
  /// starting.
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Integer setting(std::string_view name, Integer fallback,
                  Integer low = std::numeric_limits<Integer>::lowest(),
                  Integer high = (std::numeric_limits<Integer>::max)()) {
    constexpr std::int64_t most = (std::numeric_limits<std::int64_t>::max)();
    return static_cast<Integer>(
        integer_setting(name, static_cast<std::int64_t>(fallback), static_cast<std::int64_t>(low),
                        std::cmp_less(high, most) ? static_cast<std::int64_t>(high) : most));
  }
  double setting(std::string_view name, double fallback,
                 double low = std::numeric_limits<double>::lowest(),
                 double high = (std::numeric_limits<double>::max)());
  bool setting(std::string_view name, std::same_as<bool> auto fallback) {
    return flag_setting(name, fallback);
  }
  /// With `choices`, the value must be one of them.
  std::string setting(std::string_view name, std::string_view fallback,
                      std::initializer_list<std::string_view> choices = {});
  /// Reads a setting that was declared: `room.setting<double>("speed")`.
  template <class T>
  T setting(std::string_view name) {
    require_setting(name);
    return static_cast<T>(setting(name, T{}));
  }

  /// Sends each player only the cells around its viewpoints: at least all that is within
  /// `view_radius` on both axes. A cell's side is the radius unless it is given. Set-up only.
  Room& use_grid(double view_radius, std::optional<double> cell_size = {});
  /// After `use_grid`: in the cells that lie beyond `near_radius`, a player gets the changes of
  /// components only about `per_second` times a second. All else comes at once. Set-up only.
  Room& set_far_rate(double near_radius, double per_second);
  /// Gives an entity that has this relation the audience and the cell of the relation's target,
  /// so that a child comes and goes with its parent. An Audience of its own still wins. Set-up
  /// only.
  Room& visibility_follows(const Key& relation);
  /// How many ticks a player without a connection is kept. The default is 30 seconds' worth.
  Room& set_grace_period(std::uint64_t ticks);

  /// Runs after set-up to make a fresh world, and again in each `reset_world`.
  Room& on_start(std::function<void()> fn);
  /// Runs instead after a save or a scene is loaded, to rebuild what lives outside the registry.
  Room& on_restore(std::function<void()> fn);
  /// Runs before each save, to copy what lives outside the registry into it. If it throws, that
  /// save fails and the game goes on.
  Room& on_save(std::function<void()> fn);
  /// Calls `fn(Player)` or `fn(Player, const JoinData&)`. If it throws or rejects, the player is
  /// refused. A client that brings no join data gets a default one.
  template <class Fn>
  Room& on_join(Fn fn) {
    if constexpr (requires {
                    { fn(std::declval<Player>()) } -> std::same_as<void>;
                  }) {
      handle(detail::TypeKind::join, nullptr,
             [fn = std::move(fn)](Player player, const void*) mutable { fn(player); });
    } else if constexpr (detail::HandlerOf<Fn, Player>) {
      handle_from_player(detail::TypeKind::join, std::move(fn));
    } else {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: on_join takes fn(Player[, const JoinData&]), which returns nothing; "
                    "refuse with player.reject(reason), and reach the room with player.room()");
    }
    return *this;
  }
  /// Runs when a player goes for good, while its entity is still there.
  Room& on_leave(std::function<void(Player)> fn);
  /// Run when a player loses its connection, and when it comes back within the grace period.
  Room& on_drop(std::function<void(Player)> fn);
  Room& on_resume(std::function<void(Player)> fn);
  /// Calls `fn(Player, const Command&)` for each command of that type. An exception rejects the
  /// command; unless it is a Rejection, it is logged and the player does not get its text. Throws
  /// for the `each_tick` command, which systems read.
  template <class Fn>
  Room& on_command(Fn fn) {
    if constexpr (detail::HandlerOf<Fn, Player>) {
      handle_from_player(detail::TypeKind::command, std::move(fn));
    } else {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: on_command takes fn(Player, const Command&), which returns nothing; "
                    "refuse with player.reject(reason), and reach the room with player.room()");
    }
    return *this;
  }
  /// Calls `fn(const Input&)` for each posted input of that type.
  template <class Fn>
  Room& on_input(Fn fn) {
    if constexpr (detail::HandlerOf<Fn>) {
      using Input = detail::ParameterOf<Fn, 0>;
      handle(detail::TypeKind::input, &detail::stored_type<Input>(),
             [fn = std::move(fn)](Player, const void* input) mutable {
               fn(*static_cast<const Input*>(input));
             });
    } else {
      static_assert(sizeof(Fn) == 0,
                    "tickwire: on_input takes fn(const Input&), which returns nothing");
    }
    return *this;
  }

  /// From any thread: queues an input for the start of the next tick. Recordings keep it.
  template <class Input>
  void post(const Input& input) {
    post_erased(detail::stored_type<Input>(), &input);
  }

  /// Sends an event, after this tick's state: to everyone, to an audience, or to all who see an
  /// entity, which may have been destroyed in this tick. Spectators get every event.
  template <class Event>
  void send(const Event& event) {
    send_erased(detail::stored_type<Event>(), &event, nullptr, nullptr);
  }
  template <class Event>
  void send(const Event& event, const Audience& audience) {
    send_erased(detail::stored_type<Event>(), &event, &audience, nullptr);
  }
  template <class Event>
  void send(const Event& event, EntityId seen) {
    send_erased(detail::stored_type<Event>(), &event, nullptr, &seen);
  }

  /// Starts a new round, at once: destroys the world and runs `on_start` again. The variables, the
  /// players, their entities and the prefabs of those stay as they are. A player whose entity was
  /// dead gets an empty one.
  void reset_world();

  /// Makes this tick the last. Clients get it, then the result, and do not come back. The
  /// commands, joins and posted inputs that are left in it are rejected, and its systems still run.
  /// The first result stands.
  void finish(std::string_view result = {});
  /// Set once `finish` was called.
  const std::optional<std::string>& result() const;

 private:
  friend class detail::Game;
  friend class detail::Rewinder;
  friend class Player;
  using Handler = std::function<void(Player, const void*)>;

  template <class Fn>
  void handle_from_player(detail::TypeKind kind, Fn fn) {
    using Value = detail::ParameterOf<Fn, 1>;
    handle(kind, &detail::stored_type<Value>(),
           [fn = std::move(fn)](Player player, const void* value) mutable {
             fn(player, *static_cast<const Value*>(value));
           });
  }
  void require_setting(std::string_view name) const;
  void handle(detail::TypeKind kind, const detail::ComponentType* type, Handler handler);
  std::int64_t integer_setting(std::string_view name, std::int64_t fallback, std::int64_t low,
                               std::int64_t high);
  bool flag_setting(std::string_view name, bool fallback);
  void post_erased(const detail::ComponentType& type, const void* input);
  void send_erased(const detail::ComponentType& type, const void* event, const Audience* audience,
                   const EntityId* seen);

  detail::Game* game_;
  // Here rather than in the game, so that a system's loop can read them without a call.
  Registry* registry_ = nullptr;
  Random random_{0};
  std::uint64_t tick_ = 0;
  double time_step_ = 0;
};

template <>
inline constexpr bool detail::is_context<Room> = true;

}  // namespace tickwire
