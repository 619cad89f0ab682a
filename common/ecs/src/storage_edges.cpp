#include "storage.hpp"

namespace tickwire::detail {

void Storage::mark_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  journal_.note_edge(label, id_at(origin), target == no_entity ? EntityId() : id_at(target));
}

void Storage::connect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target,
                      ValueBox value) {
  states_[origin] |= extras_flag;
  if (target != no_entity) states_[target] |= extras_flag;
  edges_.add(label, origin, target, std::move(value));
  changed();
  mark_edge(label, origin, target);
}

void Storage::disconnect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  ValueBox value = edges_.remove(label, origin, target);
  if (in_pass() && value.get() != nullptr) dead_links_.push_back(std::move(value));
  changed();
  mark_edge(label, origin, target);
}

void Storage::note_edge(const EdgeLabel& label, std::uint32_t origin, std::uint32_t target,
                        bool added, Notices& notices) const {
  if (label.kind == EdgeKind::link || announced(origin)) return;
  const bool tag = label.kind == EdgeKind::tag;
  const HookKind kind = tag ? HookKind::tag : HookKind::relation;
  if (!listeners_.any(kind) || (!tag && announced(target))) return;
  notices.push_back(
      {kind, id_at(origin), added, nullptr, {}, &label, tag ? EntityId() : id_at(target)});
}

void Storage::check_parent(std::uint32_t child, std::uint32_t parent) const {
  // Without this, building a chain from the top would take quadratic time.
  if (child != parent && !edges_.inheritance().targets.contains(child)) return;
  for (std::uint32_t at = parent; at != no_entity; at = edges_.parent(at)) {
    if (at != child) continue;
    throw Error(describe(id_at(child)) + " cannot inherit from " + describe(id_at(parent)) +
                ": IsA would form a cycle");
  }
}

void Storage::add_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target, void* value) {
  if (const ValueBox* held = edges_.find(label, origin, target)) {
    if (value == nullptr) return;
    destroy_value(*label.type, held->get());
    move_value(*label.type, held->get(), value);
    return mark_edge(label, origin, target);
  }
  if (&label == &edges_.inheritance()) {
    if (const std::uint32_t parent = edges_.parent(origin); parent != no_entity) {
      throw Error(describe(id_at(origin)) + " already inherits from " + describe(id_at(parent)) +
                  "; set_relation replaces a parent");
    }
    check_parent(origin, target);
  }
  connect(label, origin, target, value != nullptr ? ValueBox(*label.type, value) : ValueBox());
  Notices notices;
  note_edge(label, origin, target, true, notices);
  deliver(notices);
}

void Storage::remove_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  if (edges_.find(label, origin, target) == nullptr) return;
  disconnect(label, origin, target);
  Notices notices;
  note_edge(label, origin, target, false, notices);
  deliver(notices);
  sweep_if_safe();
}

void Storage::replace_edges(EdgeLabel& label, std::uint32_t origin, std::uint32_t target) {
  const bool adds = target != no_entity && edges_.find(label, origin, target) == nullptr;
  if (adds && &label == &edges_.inheritance()) check_parent(origin, target);
  std::vector<std::uint32_t> old_targets;
  edges_.append_ends(label, origin, false, old_targets);
  Notices notices;
  for (const std::uint32_t old : old_targets) {
    if (old == target) continue;
    disconnect(label, origin, old);
    note_edge(label, origin, old, false, notices);
  }
  if (adds) {
    connect(label, origin, target, {});
    note_edge(label, origin, target, true, notices);
  }
  deliver(notices);
  sweep_if_safe();
}

}  // namespace tickwire::detail
