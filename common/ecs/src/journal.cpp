#include "journal.hpp"

namespace tickwire::detail {

void Journal::track(Pool& pool, bool on) {
  pool.touched_pools_ = &touched_pools_;
  pool.tracked_ = on;
  pool.marking_ = on && !pool.marks_.all;
}

void Journal::note_added(Pool& pool, EntityId id) {
  pool.touch();
  pool.marks_.added.push_back(id);
  pool.mark(id.index());
}

void Journal::note_removed(Pool& pool, EntityId id) {
  pool.touch();
  pool.marks_.removed.push_back(id);
}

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

PoolChanges Journal::report(Pool& pool) {
  Pool::Marks& marks = pool.reported_;
  std::swap(marks, pool.marks_);
  pool.marks_.all = false;
  pool.marks_.written.clear();
  pool.marks_.added.clear();
  pool.marks_.removed.clear();
  pool.touched_ = false;
  pool.marking_ = pool.tracked_;
  // Removal clears an entity's bit, so this drops those that left, and the repeats of any that
  // came back.
  std::size_t kept = 0;
  for (const std::uint32_t index : marks.written) {
    std::uint32_t& entry = pool.entry(index);
    if ((entry & Pool::written_bit) != 0) marks.written[kept++] = index;
    entry &= ~Pool::written_bit;
  }
  marks.written.resize(marks.all ? 0 : kept);
  return {&pool, marks.all, marks.written, marks.added, marks.removed};
}

Changes Journal::take() {
  reported_pools_.clear();
  for (Pool* pool : touched_pools_) reported_pools_.push_back(report(*pool));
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
