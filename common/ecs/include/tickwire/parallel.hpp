#pragma once

// What only a parallel system can take.

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "tickwire/ecs.hpp"
#include "tickwire/random.hpp"

namespace tickwire {

/// Random numbers for one entity in one run of a parallel system. They follow from the room's seed
/// and the entity's id, whichever thread draws them.
class EntityRandom : public Random {
 public:
  using Random::Random;
};

/// Changes that wait until a parallel system has visited all its entities. They are then made on
/// the system's own thread, entity by entity in the order that `each` has, and hooks run as usual.
/// A change to an entity that has died by then does nothing.
class Deferred {
 public:
  Deferred(detail::ParallelLane& lane, std::size_t row) : lane_(&lane), row_(row) {}

  template <class... Components>
  void create(Components... components) const {
    run([... held = std::move(components)](Registry& registry) mutable {
      registry.create(std::move(held)...);
    });
  }
  void destroy(EntityId id) const {
    run([id](Registry& registry) {
      if (const auto entity = registry.find(id)) entity->destroy();
    });
  }
  template <class... Components>
  void set(EntityId id, Components... components) const {
    run([id, ... held = std::move(components)](Registry& registry) mutable {
      if (const auto entity = registry.find(id)) entity->set(std::move(held)...);
    });
  }
  template <class... Components>
  void remove(EntityId id) const {
    run([id](Registry& registry) {
      if (const auto entity = registry.find(id)) entity->remove<Components...>();
    });
  }
  /// Calls `fn(Registry&)` or `fn()`, which can do all that an ordinary system can, such as add to
  /// a score or send an event. Capture components by value.
  template <class Fn>
  void run(Fn fn) const {
    static_assert(std::is_invocable_v<Fn&, Registry&> || std::is_invocable_v<Fn&>,
                  "tickwire: Deferred::run takes fn(Registry&) or fn()");
    struct Call final : detail::DeferredChange {
      explicit Call(Fn&& from) : held(std::move(from)) {}
      void apply([[maybe_unused]] Registry& registry) override {
        if constexpr (std::is_invocable_v<Fn&, Registry&>) {
          held(registry);
        } else if constexpr (std::is_invocable_v<Fn&>) {
          held();
        }
      }
      Fn held;
    };
    lane_->deferred.push_back({row_, std::make_unique<Call>(std::move(fn))});
  }

 private:
  detail::ParallelLane* lane_;
  std::size_t row_;
};

template <>
struct detail::ByValue<Deferred> : PlainParameter {
  static constexpr bool needs_parallel = true;
  static Deferred get(const Slice& slice, std::size_t row) {
    return {slice.lane, slice.first_row + row};
  }
};

template <>
struct detail::ByValue<EntityRandom> : PlainParameter {
  static constexpr bool needs_parallel = true;
  static constexpr bool wants_random = true;
  static EntityRandom get(const Slice& slice, std::size_t row) {
    const EntityId id = slice.visit.core->id_at(slice.entities[row]);
    return EntityRandom(Random(slice.seed ^ Random(id.value())())());
  }
};

}  // namespace tickwire
