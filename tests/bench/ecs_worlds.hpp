#pragma once

// The contestants, each behind the same few calls.

#include <utility>
#include <vector>

#include "ecs_workloads.hpp"
#include "tickwire/ecs.hpp"

#ifdef TICKWIRE_HAS_ENTT
#include <entt/entity/registry.hpp>
#endif

namespace bench {

enum class Call { inlined, pointer };

template <Call How>
class TickwireWorld {
 public:
  using Id = tickwire::EntityId;

  TickwireWorld() {
    if constexpr (How == Call::inlined) {
      systems_.add<advance>("advance");
    } else {
      systems_.add("advance", advance);
    }
  }
  void add_two_systems() { systems_.add<drift>("drift").template add<follow>("follow"); }
  template <class... T>
  Id create(T... components) {
    return registry_.create(components...);
  }
  void destroy(Id id) { registry_.get(id).destroy(); }
  template <class T>
  void add(Id id, T component) {
    registry_.get(id).set(component);
  }
  template <class T>
  void remove(Id id) {
    registry_.get(id).template remove<T>();
  }
  const Position& position(Id id) const { return registry_.get(id).template get<Position>(); }
  void tick() { systems_.run(registry_); }
  double checksum() const {
    double sum = 0;
    registry_.each([&](const Position& p) { sum += p.x + p.y; });
    registry_.each([&](const Trail& t) { sum += t.x + t.y; });
    return sum;
  }

 private:
  tickwire::Registry registry_;
  tickwire::Systems systems_;
};

class ArrayWorld {
 public:
  using Id = std::size_t;

  Id create(Position position, Velocity velocity) {
    positions_.push_back(position);
    velocities_.push_back(velocity);
    return positions_.size() - 1;
  }
  void tick() {
    for (std::size_t i = 0; i < positions_.size(); ++i) advance(positions_[i], velocities_[i]);
  }
  double checksum() const {
    double sum = 0;
    for (const Position& p : positions_) sum += p.x + p.y;
    return sum;
  }

 private:
  std::vector<Position> positions_;
  std::vector<Velocity> velocities_;
};

#ifdef TICKWIRE_HAS_ENTT

/// With `Groups`, the first system has an owning group, and the others own all that they can.
template <bool Groups>
class EnttWorld {
 public:
  using Id = entt::entity;

  EnttWorld() {
    if constexpr (Groups) registry_.group<Position, Velocity>();
  }
  void add_two_systems() {
    three_systems_ = true;
    tick();
  }
  template <class... T>
  Id create(T... components) {
    const Id id = registry_.create();
    (add(id, components), ...);
    return id;
  }
  void destroy(Id id) { registry_.destroy(id); }
  template <class T>
  void add(Id id, T component) {
    registry_.emplace<T>(id, component);
  }
  template <class T>
  void remove(Id id) {
    registry_.erase<T>(id);
  }
  const Position& position(Id id) const { return registry_.get<Position>(id); }
  void tick() {
    join<Velocity, true>([](const Velocity& v, Position& p) { advance(p, v); });
    if (!three_systems_) return;
    join<Drift, false>([](const Drift& d, Position& p) { drift(p, d); });
    join<Trail, false>([](Trail& t, const Position& p) { follow(p, t); });
  }
  double checksum() {
    double sum = 0;
    registry_.view<Position>().each([&](const Position& p) { sum += p.x + p.y; });
    registry_.view<Trail>().each([&](const Trail& t) { sum += t.x + t.y; });
    return sum;
  }

 private:
  template <class T, bool OwnsPosition, class Fn>
  void join(Fn fn) {
    if constexpr (!Groups) {
      registry_.view<T, Position>().each(fn);
    } else if constexpr (OwnsPosition) {
      registry_.group<Position, T>().each([&](Position& p, T& other) { fn(other, p); });
    } else {
      registry_.group<T>(entt::get<Position>).each(fn);
    }
  }

  entt::registry registry_;
  bool three_systems_ = false;
};

#endif

}  // namespace bench
