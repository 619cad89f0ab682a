#pragma once

// The ECS workloads, written once for any `World`. Each returns its best time in nanoseconds per
// entity, and a checksum of the final state on which all the worlds must agree.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

namespace bench {

// Every value stays a small whole number, so sums are exact in any order.
struct Position {
  float x, y;
};
struct Velocity {
  float x, y;
};
struct Drift {
  float x, y;
};
struct Trail {
  float x, y;
};

inline void advance(Position& p, const Velocity& v) {
  p.x += v.x;
  p.y += v.y;
}
inline void drift(Position& p, const Drift& d) {
  p.x += d.x;
  p.y += d.y;
}
inline void follow(const Position& p, Trail& t) {
  t.x = p.x - 1;
  t.y = p.y - 1;
}

inline Position position_of(std::size_t i) { return {static_cast<float>(i % 64), 1}; }
inline Velocity velocity_of(std::size_t i) { return {static_cast<float>(i % 3), 2}; }

struct Result {
  double time = std::numeric_limits<double>::infinity();
  double checksum = 0;

  template <class Fn>
  void measure(std::size_t count, Fn fn) {
    const auto start = std::chrono::steady_clock::now();
    fn();
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    time = std::min(time, took.count() / static_cast<double>(count));
  }
};

template <class World>
std::vector<typename World::Id> populate(World& world, std::size_t size) {
  std::vector<typename World::Id> ids(size);
  for (std::size_t i = 0; i < size; ++i) ids[i] = world.create(position_of(i), velocity_of(i));
  return ids;
}

template <class World>
std::vector<typename World::Id> populate_and_shuffle(World& world, std::size_t size) {
  auto ids = populate(world, size);
  world.tick();
  std::shuffle(ids.begin(), ids.end(), std::mt19937(1));
  return ids;
}

template <class World>
Result iterate(std::size_t size) {
  World world;
  populate(world, size);
  Result result;
  for (int round = 0; round < 100; ++round) result.measure(size, [&] { world.tick(); });
  result.checksum = world.checksum();
  return result;
}

template <class World>
Result churn(std::size_t size) {
  World world;
  auto ids = populate(world, size);
  std::mt19937 random(2);
  const auto tick = [&] {
    for (std::size_t n = 0; n < size / 100; ++n) {
      const std::size_t i = random() % size;
      world.destroy(ids[i]);
      ids[i] = world.create(position_of(n), velocity_of(n));
    }
    world.tick();
  };
  for (int warm = 0; warm < 30; ++warm) tick();
  Result result;
  for (int round = 0; round < 20; ++round) result.measure(size, tick);
  result.checksum = world.checksum();
  return result;
}

template <class World>
Result create(std::size_t size) {
  Result result;
  for (int round = 0; round < 3; ++round) {
    World world;
    result.measure(size, [&] {
      for (std::size_t i = 0; i < size; ++i) world.create(position_of(i), velocity_of(i));
    });
    result.checksum = world.checksum();
  }
  return result;
}

template <class World>
Result destroy(std::size_t size) {
  World world;
  auto ids = populate_and_shuffle(world, size);
  // One is left, to show that the right ones went.
  ids.pop_back();
  Result result;
  result.measure(ids.size(), [&] {
    for (const auto id : ids) world.destroy(id);
  });
  result.checksum = world.checksum();
  return result;
}

/// Without `Reshuffle`, a pool that no system sorts holds its second round in the order of the ids.
template <class World, bool Reshuffle>
Result remove_and_add(std::size_t size) {
  World world;
  auto ids = populate_and_shuffle(world, size);
  Result result;
  for (int round = 0; round < 2; ++round) {
    result.measure(size, [&] {
      for (const auto id : ids) world.template remove<Velocity>(id);
      for (const auto id : ids) world.add(id, Velocity{3, 1});
    });
    world.tick();
    if (Reshuffle) std::shuffle(ids.begin(), ids.end(), std::mt19937(2));
  }
  result.checksum = world.checksum();
  return result;
}

template <class World>
Result random_get(std::size_t size) {
  World world;
  const auto ids = populate_and_shuffle(world, size);
  Result result;
  for (int round = 0; round < 5; ++round) {
    result.measure(size, [&] {
      long long sum = 0;
      for (const auto id : ids) sum += static_cast<int>(world.position(id).x);
      result.checksum += static_cast<double>(sum);
    });
  }
  return result;
}

/// All entities have a Position. Independently, 3/4 have a Velocity, 1/2 a Drift and 1/4 a Trail.
template <class World, int ChurnPercent>
Result three_systems(std::size_t size) {
  World world;
  world.add_two_systems();
  std::mt19937 random(3);
  const auto spawn = [&](std::size_t i) {
    const auto id = world.create(position_of(i));
    if (random() % 4 < 3) world.add(id, velocity_of(i));
    if (random() % 4 < 2) world.add(id, Drift{1, -1});
    if (random() % 4 < 1) world.add(id, Trail{});
    return id;
  };
  std::vector<typename World::Id> ids(size);
  for (std::size_t i = 0; i < size; ++i) ids[i] = spawn(i);
  const auto ticks = [&](int count) {
    for (int tick = 0; tick < count; ++tick) {
      for (std::size_t n = 0; n < size * ChurnPercent / 100; ++n) {
        const std::size_t i = random() % size;
        world.destroy(ids[i]);
        ids[i] = spawn(i);
      }
      world.tick();
    }
  };
  ticks(10);
  // With churn, one long span, so that it includes the ticks that sort.
  constexpr int span = ChurnPercent > 0 ? 60 : 1;
  Result result;
  for (int done = 0; done < 20; done += span) result.measure(size * span, [&] { ticks(span); });
  result.checksum = world.checksum();
  return result;
}

}  // namespace bench
