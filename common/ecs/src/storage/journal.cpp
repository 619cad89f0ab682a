#include "storage/journal.hpp"

namespace tickwire::detail {

void Journal::note_edge(EdgeLabel& label, EntityId origin, EntityId target) {
  if (!recording_) return;
  if (!label.touched) touched_labels_.push_back(&label);
  label.touched = true;
  if (label.kind == EdgeKind::tag) {
    edges_.tags.push_back({origin, label.key});
  } else if (label.kind == EdgeKind::relation) {
    edges_.relations.push_back({origin, label.key, target});
  } else {
    edges_.links.push_back({origin, *label.type, label.key, target});
  }
}

Changes Journal::take() {
  reported_pools_.clear();
  for (Pool* pool : touched_pools_) reported_pools_.push_back(pool->take_changes());
  touched_pools_.clear();
  for (EdgeLabel* label : touched_labels_) label->touched = false;
  touched_labels_.clear();
  std::swap(edges_, reported_edges_);
  edges_.tags.clear();
  edges_.relations.clear();
  edges_.links.clear();
  return {reported_pools_, reported_edges_.tags, reported_edges_.relations, reported_edges_.links};
}

}  // namespace tickwire::detail
