#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "tickwire/detail/parameter_of.hpp"
#include "tickwire/ecs.hpp"
#include "tickwire/schema.hpp"

namespace tickwire {
namespace detail {
class Timeline;
class ViewCore;

/// Gives `add` the type of the event that `fn` takes, and `fn` with that type erased.
template <class Fn, class Add>
Hook hook_event(Fn fn, const Add& add) {
  if constexpr (HandlerOf<Fn>) {
    using Event = ParameterOf<Fn, 0>;
    return add(stored_type<Event>(), [fn = std::move(fn)](const void* event) mutable {
      fn(*static_cast<const Event*>(event));
    });
  } else {
    static_assert(sizeof(Fn) == 0,
                  "tickwire: on_event takes fn(const Event&), which returns nothing");
    return {};
  }
}

class TypedMirror;
}  // namespace detail

/// A read-only copy of a room's registry, which only ever shows whole ticks. A Client and a Replay
/// are both mirrors, so code that takes a `Mirror&` serves both.
///
/// For each tick `on_remove` runs first, on the old state. Then the tick is applied, and
/// `on_create`, the other hooks, events and `on_tick` run, in that order. If one throws, the rest
/// still run, and the call that applied the tick then rethrows it.
class Mirror : public detail::MirrorHooks {
 public:
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;

  const Registry& registry() const { return registry_; }
  /// The tick that the registry shows.
  std::uint64_t tick() const;
  /// How many ticks the last delta covered. It is 1 unless the room thins this client's ticks.
  std::uint32_t stride() const;
  /// In an event's hook: the tick in which that was sent. With a stride, it can be before `tick`.
  std::uint64_t event_tick() const;
  /// The room's ticks a second; 0 until that is known.
  double tick_rate() const;

  /// Calls `fn(const Event&)` for each event of that type.
  template <class Fn>
  Hook on_event(Fn fn) {
    return detail::hook_event(std::move(fn), std::bind_front(&Mirror::add_event_hook, this));
  }
  /// As on a registry, for every change. Throws if the schema keeps the component from all clients.
  template <class T, class Fn>
  Hook on_change(const Key& name, Fn fn) {
    require_replicated(detail::checked_type<T>(), name);
    return MirrorHooks::on_change<T>(name, std::move(fn));
  }
  template <class T, class Fn>
  Hook on_change(Fn fn) {
    return on_change<T>(Key(), std::move(fn));
  }
  template <class T, class Fn>
  Hook on_change(const Key& name, Fn fn, HookScope scope) {
    require_replicated(detail::checked_type<T>(), name);
    return MirrorHooks::on_change<T>(name, std::move(fn), scope);
  }
  template <class T, class Fn>
  Hook on_change(Fn fn, HookScope scope) {
    return on_change<T>(Key(), std::move(fn), scope);
  }
  /// Runs after each tick and all its other hooks.
  Hook on_tick(std::function<void()> fn);
  /// Runs when the mirror has jumped ahead, with the first and last tick whose events it missed.
  Hook on_skip(std::function<void(std::uint64_t first, std::uint64_t last)> fn);

 protected:
  explicit Mirror(const Schema& schema);
  ~Mirror();

  detail::TypedMirror& typed() const { return *typed_; }

 private:
  friend class detail::Timeline;
  friend class detail::ViewCore;

  void require_replicated(const detail::ComponentType& type, const Key& name) const;
  Hook add_event_hook(const detail::ComponentType& type, std::function<void(const void*)> fn);

  Registry registry_;
  std::unique_ptr<detail::TypedMirror> typed_;
};

}  // namespace tickwire
