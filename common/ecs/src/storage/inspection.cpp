// Looks at a whole registry: whether its indexes agree, and what it takes.
#include "storage/storage.hpp"
#include "tickwire/detail/footprint.hpp"

namespace tickwire::detail {

void Access::check_invariants(const Registry& registry) {
  const Storage& storage = Storage::of(core(registry));
  const Edges& edges = storage.edges();
  std::size_t components = 0;
  std::size_t edge_count = 0;
  std::vector<Pool*> held;
  for (std::uint32_t index = 0; index < storage.index_count(); ++index) {
    storage.pools_of(index, held);
    const std::vector<Edge> outgoing = edges.all(index, false);
    const std::vector<Edge> incoming = edges.all(index, true);
    components += held.size();
    edge_count += outgoing.size();
    expect_invariant(
        storage.alive_at(index) || (held.empty() && outgoing.empty() && incoming.empty()),
        "a dead entity holds something");
    for (const Pool* each : held) {
      const std::uint32_t position = each->position(index);
      expect_invariant(position < each->entities().size() && each->entities()[position] == index,
                       "a pool has lost an entity");
    }
    for (const Edge& edge : outgoing) {
      const auto is_origin = [&](std::uint32_t other) { return other == index; };
      expect_invariant(edge.label->origins.contains(index), "a label has lost an origin");
      expect_invariant(
          edge.other == no_entity || edges.any_end(*edge.label, edge.other, true, is_origin),
          "an edge is missing at its target");
    }
    for (const Edge& edge : incoming) {
      expect_invariant(edge.label->targets.contains(index), "a label has lost a target");
      expect_invariant(edges.find(*edge.label, edge.other, index) != nullptr,
                       "an edge is missing at its origin");
    }
    const std::uint32_t parent = edges.parent(index);
    expect_invariant(parent == no_entity
                         ? !edges.inheritance().origins.contains(index)
                         : edges.find(edges.inheritance(), index, parent) != nullptr,
                     "a parent is out of date");
  }
  storage.check_entities();
  for (const auto& each : storage.pools()) {
    if (!each) continue;
    components -= each->size();
    expect_invariant(storage.in_pass() || each->settled(), "a pool is unsettled outside a pass");
  }
  for (const auto& each : edges.labels()) edge_count -= each ? each->edge_count : 0;
  expect_invariant(components == 0, "a pool holds an entity that does not know it");
  expect_invariant(edge_count == 0, "a label's count is wrong");
}

std::size_t Access::key_count(const Registry& registry) {
  const Storage& storage = Storage::of(core(registry));
  std::size_t count = storage.uid_count();
  for (const auto& pool : storage.pools()) count += pool && !pool->name().empty() ? 1 : 0;
  for (const auto& held : storage.edges().labels()) count += held && held->number != 0 ? 1 : 0;
  return count;
}

std::size_t footprint(const Registry& registry) {
  const Storage& storage = Storage::of(Access::core(registry));
  std::size_t bytes = 0;
  for (const auto& each : storage.pools()) bytes += each ? each->footprint() : 0;
  for (const auto& each : storage.edges().labels()) {
    if (!each) continue;
    bytes += sizeof(EdgeLabel) + (each->origins.bucket_count() + each->targets.bucket_count()) * 9 +
             each->edge_count * (edge_footprint + (each->type ? each->type->size : 0));
  }
  return bytes;
}

}  // namespace tickwire::detail
