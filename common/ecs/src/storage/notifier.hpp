#pragma once

#include <boost/container/small_vector.hpp>
#include <exception>
#include <vector>

#include "storage/edges.hpp"
#include "storage/entity_table.hpp"
#include "storage/hook_table.hpp"
#include "storage/inherited_changes.hpp"

namespace tickwire::detail {

/// A change that hooks have yet to hear of.
struct Notice {
  HookKind kind;
  EntityId entity;
  bool added = true;
  Pool* pool = nullptr;
  ValueBox before;
  const EdgeLabel* label = nullptr;
  EntityId target;
};
using Notices = boost::container::small_vector<Notice, 2>;

/// Tells a registry's hooks of changes: once the change is whole, or later if they are deferred.
class Notifier {
 public:
  Notifier(EntityTable& entities, const Edges& edges)
      : entities_(entities), inherited_(entities, edges, hooks_) {}

  HookTable& hooks() { return hooks_; }
  InheritedChanges& inherited() { return inherited_; }

  /// Each adds a notice, if a hook wants one. `note_set` takes the old value away, so a new one
  /// must be put in its place.
  void note_set(std::uint32_t index, Pool& pool, Notices& notices);
  void note_edge(const EdgeLabel& label, std::uint32_t origin, std::uint32_t target, bool added,
                 Notices& notices) const;
  void deliver(Notices& notices);
  /// For a component that has just left `pool` during a pass.
  void deliver_removal(EntityId id, Pool& pool, void* old);
  /// Runs the hooks now, and keeps the first exception in `failure`.
  void fire(const Notice& notice, std::exception_ptr& failure);

  /// Runs the hooks of the inherited scope for what has changed, unless hooks are deferred.
  void report_inherited(std::exception_ptr& failure);

  /// Whether something that is yet to be told refers to pools or labels.
  bool waiting() const { return deferring_ || inherited_.pending(); }
  void defer() { deferring_ = true; }
  void run_deferred();
  void forget_deferred() {
    deferred_.clear();
    inherited_.forget();
  }

 private:
  EntityTable& entities_;
  bool deferring_ = false;
  std::vector<Notice> deferred_;
  HookTable hooks_;
  InheritedChanges inherited_;
};

}  // namespace tickwire::detail
