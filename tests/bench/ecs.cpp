// Measures the ECS beside plain arrays and EnTT, and prints one JSON line per row and size.
// `target` is the highest acceptable ratio. An argument runs only the rows that contain it.

#include <cmath>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>

#include "ecs_workloads.hpp"
#include "ecs_worlds.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

using Tickwire = TickwireWorld<Call::inlined>;
using Workload = Result (*)(std::size_t size);

struct Peer {
  const char* name;
  Workload run;
};

struct Row {
  std::string name;
  Workload tickwire;
  /// The quickest of them counts.
  std::vector<Peer> peers;
  std::optional<double> target;
  const char* unit = "ns per entity";
};

#ifdef TICKWIRE_HAS_ENTT
#define ENTT_PEERS(workload)                                                               \
  {                                                                                        \
    {"EnTT view", workload<EnttWorld<false>>}, { "EnTT group", workload<EnttWorld<true>> } \
  }
#else
#define ENTT_PEERS(workload) \
  {                          \
  }
#endif

template <class World>
Result readd_same(std::size_t size) {
  return remove_and_add<World, false>(size);
}
template <class World>
Result readd_shuffled(std::size_t size) {
  return remove_and_add<World, true>(size);
}
template <class World>
Result three_still(std::size_t size) {
  return three_systems<World, 0>(size);
}
template <class World>
Result three_churning(std::size_t size) {
  return three_systems<World, 1>(size);
}

/// Finds the ten children of one parent, in a world where every entity is somebody's child.
Result query_by_target(std::size_t size) {
  tickwire::Registry registry;
  const tickwire::Key child_of = "ChildOf";
  tickwire::Entity parent;
  for (std::size_t i = 0; i < size; ++i) {
    if (i % 10 == 0) parent = registry.create();
    registry.create(position_of(i)).set_relation(child_of, parent);
  }
  const auto children = registry.query(tickwire::all_of<Position>(related_to(child_of, parent)));
  Result result;
  for (int round = 0; round < 20; ++round) {
    result.measure(100, [&] {
      for (int n = 0; n < 100; ++n) result.checksum += static_cast<double>(children.count());
    });
  }
  if (result.checksum != 20 * 100 * 10) throw std::runtime_error("the query lost children");
  return result;
}

#ifdef __GLIBC__
/// Reports allocated bytes, unused capacity included, in place of a time.
template <class World>
Result memory(std::size_t size) {
  const auto allocated = [] {
    return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  const double before = allocated();
  World world;
  for (std::size_t i = 0; i < size; ++i) world.create(position_of(i), velocity_of(i), Drift{});
  return {(allocated() - before) / static_cast<double>(size), world.checksum()};
}
#endif

std::vector<Row> rows() {
  const std::vector<Peer> arrays{{"plain arrays", iterate<ArrayWorld>}};
  const Peer small_world{"the same query among 1,000",
                         [](std::size_t) { return query_by_target(1000); }};
  return {
      {"iterate", iterate<Tickwire>, arrays, 1.2},
      {"iterate through a function pointer", iterate<TickwireWorld<Call::pointer>>, arrays, {}},
      {"1% churn, then iterate", churn<Tickwire>, ENTT_PEERS(churn), 1},
      {"create", create<Tickwire>, ENTT_PEERS(create), 1},
      {"destroy, random order", destroy<Tickwire>, ENTT_PEERS(destroy), 1},
      {"remove and add", readd_same<Tickwire>, ENTT_PEERS(readd_same), 1},
      {"remove and add, new order each round", readd_shuffled<Tickwire>, ENTT_PEERS(readd_shuffled),
       1},
      {"random checked get", random_get<Tickwire>, ENTT_PEERS(random_get), 1.5},
      {"three systems that share a component", three_still<Tickwire>, ENTT_PEERS(three_still), 1},
      {"three systems with 1% churn", three_churning<Tickwire>, ENTT_PEERS(three_churning), 1},
      {"query by a relation's target", query_by_target, {small_world}, 2, "ns per query"},
#ifdef __GLIBC__
      {"memory, three components", memory<Tickwire>, ENTT_PEERS(memory), {}, "bytes per entity"},
#endif
  };
}

std::string json_number(std::optional<double> value) {
  return value ? std::to_string(*value) : "null";
}

void report(const Row& row, std::size_t size) {
  double own = std::numeric_limits<double>::infinity();
  std::optional<double> best;
  std::string best_name = "EnTT";
  std::optional<double> checksum;
  const auto run = [&](Workload workload) {
    const Result result = workload(size);
    if (checksum.value_or(result.checksum) != result.checksum) {
      throw std::runtime_error(row.name + ": the results differ");
    }
    checksum = result.checksum;
    return result.time;
  };
  // Taking turns gives both sides the same noise.
  for (int turn = 0; turn < (size < 1'000'000 ? 7 : 3); ++turn) {
    own = std::min(own, run(row.tickwire));
    for (const Peer& peer : row.peers) {
      const double time = run(peer.run);
      if (best && *best <= time) continue;
      best = time;
      best_name = peer.name;
    }
  }
  std::cout << R"({"row":")" << row.name << R"(","size":)" << size << R"(,"tickwire":)"
            << json_number(own) << R"(,"peer":)" << json_number(best) << R"(,"peer_name":")"
            << best_name << R"(","ratio":)" << (best ? json_number(own / *best) : "null")
            << R"(,"target":)" << json_number(row.target) << R"(,"unit":")" << row.unit << "\"}\n"
            << std::flush;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    bool ran = false;
    for (const bench::Row& row : bench::rows()) {
      if (argc > 1 && row.name.find(argv[1]) == std::string::npos) continue;
      for (const std::size_t size : {100'000, 1'000'000}) bench::report(row, size);
      ran = true;
    }
    if (!ran) throw std::runtime_error("no row has that name");
  } catch (const std::exception& error) {
    std::cerr << "bench_ecs: " << error.what() << '\n';
    return 1;
  }
}
