#include <algorithm>

#include "image_check.hpp"
#include "storage.hpp"
#include "storage_inline.hpp"

namespace tickwire::detail {
namespace {

void capture_label(const Edges& edges, const EdgeLabel& label, Image& image) {
  std::vector<std::uint32_t> origins;
  for (const auto& [origin, count] : label.origins) origins.push_back(origin);
  std::sort(origins.begin(), origins.end());
  if (label.kind == EdgeKind::tag) return image.tags.push_back({label.key, std::move(origins)});
  std::vector<Image::Pair> pairs;
  for (const std::uint32_t origin : origins) {
    edges.any_end(label, origin, false, [&](std::uint32_t target) {
      pairs.emplace_back(origin, target);
      return false;
    });
  }
  if (label.kind == EdgeKind::relation) {
    image.relations.push_back({label.key, std::move(pairs)});
  } else {
    image.links.push_back({*label.type, label.key, std::move(pairs)});
  }
}

void expect_invariant(bool holds, const char* what) {
  if (!holds) throw Error(std::string("the registry is corrupt: ") + what);
}

}  // namespace

Image Storage::capture() const {
  require_no_pass("save the registry");
  Image image;
  image.generations.reserve(states_.size());
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    image.generations.push_back(states_[index] >> generation_shift);
    if (!uid(index).empty()) image.uids.push_back({index, uid(index)});
  }
  image.free = free_indices();

  std::vector<const Pool*> used;
  for (const auto& each : pools_) {
    if (each && each->size() > 0) used.push_back(each.get());
  }
  std::sort(used.begin(), used.end(), pool_before);
  for (const Pool* each : used) {
    image.pools.push_back(
        {each->type(), each->name(), {each->entities_.begin(), each->entities_.end()}});
  }

  std::vector<const EdgeLabel*> labels;
  for (const auto& each : edges_.labels()) {
    if (each && each->edge_count > 0) labels.push_back(each.get());
  }
  std::sort(labels.begin(), labels.end(),
            [](const EdgeLabel* a, const EdgeLabel* b) { return label_before(*a, *b); });
  for (const EdgeLabel* each : labels) capture_label(edges_, *each, image);
  return image;
}

void Storage::restore(const Image& image) {
  require_no_pass("restore the registry");
  check_image(image);
  for (std::uint32_t index = 0; index < states_.size(); ++index) strip(index);
  deferred_.clear();
  changed();

  states_.resize(image.generations.size());
  size_ = 0;
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    const std::uint32_t generation = image.generations[index];
    const bool retired = generation > EntityId::max_generation;
    states_[index] = (generation << generation_shift) | (retired ? 0 : alive_flag);
    size_ += retired || index == 0 ? 0 : 1;
  }
  free_ = image.free;
  for (const std::uint32_t index : free_) states_[index] &= ~alive_flag;
  size_ -= free_.size();
  for (const Image::Uid& each : image.uids) give_uid(each.entity, each.uid);

  for (const Image::Components& saved : image.pools) {
    Pool& into = pool(saved.type, saved.name);
    ValueBox blank;
    for (const std::uint32_t index : saved.entities) {
      if (blank.get() == nullptr || !saved.type.trivial) blank = ValueBox(saved.type, nullptr);
      insert(index, into, blank.get());
    }
  }
  for (const Image::Tagged& saved : image.tags) {
    EdgeLabel& tag = label(EdgeKind::tag, nullptr, saved.tag);
    for (const std::uint32_t index : saved.entities) connect(tag, index, no_entity, {});
  }
  for (const Image::Relations& saved : image.relations) {
    EdgeLabel& relation = label(EdgeKind::relation, nullptr, saved.tag);
    for (const auto& [origin, target] : saved.pairs) connect(relation, origin, target, {});
  }
  for (const Image::Links& saved : image.links) {
    EdgeLabel& link = label(EdgeKind::link, &saved.type, saved.name);
    for (const auto& [origin, target] : saved.pairs) {
      const ValueBox blank(saved.type, nullptr);
      connect(link, origin, target, ValueBox(*link.type, blank.get()));
    }
  }
  sweep_if_safe();
}

void Storage::check_invariants() const {
  std::size_t living = 0;
  std::size_t unused = 0;
  std::size_t components = 0;
  std::size_t edge_count = 0;
  std::vector<Pool*> held;
  for (std::uint32_t index = 0; index < states_.size(); ++index) {
    pools_of(index, held);
    const std::vector<Edge> outgoing = edges_.all(index, false);
    const std::vector<Edge> incoming = edges_.all(index, true);
    living += alive_at(index) ? 1 : 0;
    unused += usable(index) ? 1 : 0;
    components += held.size();
    edge_count += outgoing.size();
    expect_invariant(alive_at(index) || (held.empty() && outgoing.empty() && incoming.empty()),
                     "a dead entity holds something");
    for (const Pool* each : held) {
      const std::uint32_t position = each->position(index);
      expect_invariant(position < each->entities_.size() && each->entities_[position] == index,
                       "a pool has lost an entity");
    }
    for (const Edge& edge : outgoing) {
      const auto is_origin = [&](std::uint32_t other) { return other == index; };
      expect_invariant(edge.label->origins.contains(index), "a label has lost an origin");
      expect_invariant(
          edge.other == no_entity || edges_.any_end(*edge.label, edge.other, true, is_origin),
          "an edge is missing at its target");
    }
    for (const Edge& edge : incoming) {
      expect_invariant(edge.label->targets.contains(index), "a label has lost a target");
      expect_invariant(edges_.find(*edge.label, edge.other, index) != nullptr,
                       "an edge is missing at its origin");
    }
    const std::uint32_t parent = edges_.parent(index);
    expect_invariant(parent == no_entity
                         ? !edges_.inheritance().origins.contains(index)
                         : edges_.find(edges_.inheritance(), index, parent) != nullptr,
                     "a parent is out of date");
    expect_invariant(uid(index).empty() || find_uid(uid(index)) == id_at(index), "a uid is lost");
  }
  expect_invariant(living == size_ + 1, "the count of entities is wrong");
  expect_invariant(unused == free_indices().size(), "a free index is lost");
  expect_invariant(uids_.size() == by_uid_.size(), "a uid is left over");
  for (const auto& each : pools_) {
    if (!each) continue;
    components -= each->size();
    expect_invariant(in_pass() || (each->holes_.empty() && each->side_.empty()),
                     "a pool is unsettled outside a pass");
  }
  for (const auto& each : edges_.labels()) edge_count -= each ? each->edge_count : 0;
  expect_invariant(components == 0, "a pool holds an entity that does not know it");
  expect_invariant(edge_count == 0, "a label's count is wrong");
}

}  // namespace tickwire::detail
