#include "storage/edges.hpp"

#include <algorithm>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

void count_down(boost::unordered_flat_map<std::uint32_t, std::uint32_t>& counts,
                std::uint32_t index) {
  const auto found = counts.find(index);
  if (--found->second == 0) counts.erase(found);
}

}  // namespace

bool label_before(const EdgeLabel& a, const EdgeLabel& b) {
  if (a.kind != b.kind) return a.kind < b.kind;
  if (a.type && a.type->name != b.type->name) return a.type->name < b.type->name;
  return a.key < b.key;
}

// Spelled out, because a static Registry can be constructed before `is_a` is.
Edges::Edges() { label(EdgeKind::relation, nullptr, "IsA"); }

EdgeLabel* Edges::find_label(EdgeKind kind, const ComponentType* type, const Key& key) const {
  const LabelsByKey* keys = kind == EdgeKind::tag ? &tags_ : &relations_;
  if (kind == EdgeKind::link) {
    const auto found = links_.find(*type);
    if (found == links_.end()) return nullptr;
    keys = &found->second;
  }
  const auto found = keys->find(key);
  return found == keys->end() ? nullptr : found->second;
}

Edges::LabelsByKey& Edges::keys_of(EdgeKind kind, const ComponentType* type) {
  if (kind == EdgeKind::link) return links_[*type];
  return kind == EdgeKind::tag ? tags_ : relations_;
}

EdgeLabel& Edges::label(EdgeKind kind, const ComponentType* type, const Key& key) {
  if (EdgeLabel* found = find_label(kind, type, key)) return *found;
  if (key.empty() && kind != EdgeKind::link)
    throw Error("a tag or relation cannot be an empty key");
  auto made = std::make_unique<EdgeLabel>();
  EdgeLabel& added = *made;
  added.kind = kind;
  added.key = key;
  if (type != nullptr) added.type = *type;
  if (free_numbers_.empty()) {
    labels_.emplace_back();
    free_numbers_.push_back(static_cast<std::uint32_t>(labels_.size() - 1));
  }
  added.number = free_numbers_.back();
  free_numbers_.pop_back();
  labels_[added.number] = std::move(made);
  keys_of(kind, type).emplace(key, &added);
  queue_sweep(added);
  return added;
}

void Edges::queue_sweep(EdgeLabel& label) {
  if (label.sweep_due || label.cascades || label.number == 0) return;
  due_.push_back(&label);
  label.sweep_due = true;
}

void Edges::sweep() {
  std::erase_if(due_, [&](EdgeLabel* label) {
    if (label->edge_count > 0 || label->cascades) {
      label->sweep_due = false;
      return true;
    }
    if (label->touched) return false;
    keys_of(label->kind, label->type ? &*label->type : nullptr).erase(label->key);
    free_numbers_.push_back(label->number);
    labels_[free_numbers_.back()].reset();
    return true;
  });
}

Edges::Node& Edges::node(std::uint32_t index) {
  if (index >= nodes_.size()) nodes_.resize(std::size_t{index} + 1);
  if (!nodes_[index]) nodes_[index] = std::make_unique<Node>();
  return *nodes_[index];
}

void Edges::drop_if_empty(std::uint32_t index) {
  std::unique_ptr<Node>& held = nodes_[index];
  if (held && held->outgoing.empty() && held->incoming.empty()) held.reset();
}

const ValueBox* Edges::find(const EdgeLabel& label, std::uint32_t origin,
                            std::uint32_t target) const {
  const Map* map = map_of(origin, false);
  if (map == nullptr) return nullptr;
  const auto found = map->find(slot(label, target));
  return found == map->end() ? nullptr : &found->second;
}

void Edges::add(EdgeLabel& label, std::uint32_t origin, std::uint32_t target, ValueBox value) {
  node(origin).outgoing.emplace(slot(label, target), std::move(value));
  ++label.origins[origin];
  ++label.edge_count;
  if (target == no_entity) return;
  node(target).incoming.emplace(slot(label, origin), ValueBox());
  ++label.targets[target];
  if (&label != &inheritance()) return;
  if (origin >= parents_.size()) parents_.resize(std::size_t{origin} + 1, no_entity);
  parents_[origin] = target;
}

ValueBox Edges::remove(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  Map& outgoing = nodes_[origin]->outgoing;
  const auto found = outgoing.find(slot(label, target));
  ValueBox value = std::move(found->second);
  outgoing.erase(found);
  count_down(label.origins, origin);
  if (target != no_entity) {
    nodes_[target]->incoming.erase(slot(label, origin));
    count_down(label.targets, target);
    drop_if_empty(target);
  }
  drop_if_empty(origin);
  if (&label == &inheritance()) parents_[origin] = no_entity;
  if (--label.edge_count == 0) queue_sweep(label);
  return value;
}

bool Edges::any_from(std::uint32_t index) const {
  const Map* map = map_of(index, false);
  return map != nullptr && !map->empty();
}

std::vector<Edge> Edges::all(std::uint32_t index, bool incoming) const {
  std::vector<Edge> edges;
  if (const Map* map = map_of(index, incoming)) {
    edges.reserve(map->size());
    for (const auto& [at, value] : *map) {
      edges.push_back({labels_[at >> 32U].get(), static_cast<std::uint32_t>(at)});
    }
  }
  return edges;
}

std::vector<Edge> Edges::sorted(std::uint32_t index, bool incoming, EdgeKind kind) const {
  std::vector<Edge> edges = all(index, incoming);
  std::erase_if(edges, [&](const Edge& edge) { return edge.label->kind != kind; });
  std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) {
    return a.label == b.label ? a.other < b.other : label_before(*a.label, *b.label);
  });
  return edges;
}

void Edges::append_ends(const EdgeLabel& label, std::uint32_t index, bool incoming,
                        std::vector<std::uint32_t>& out) const {
  any_end(label, index, incoming, [&](std::uint32_t other) {
    out.push_back(other);
    return false;
  });
}

}  // namespace tickwire::detail
