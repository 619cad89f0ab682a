// Serves the hooks of HookScope::inherited, which hear of changes in what a read would give.
//
// Before each change, it notes what the entity and all its heirs can read. When the change is
// whole, it compares each note with what they can read then. An entity has one note for each
// component, tag or relation, so a mirror's hooks hear the net effect of a tick.
#pragma once

#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <vector>

#include "storage/edges.hpp"
#include "storage/entity_table.hpp"
#include "storage/hook_table.hpp"

namespace tickwire::detail {

class InheritedChanges {
 public:
  InheritedChanges(EntityTable& entities, const Edges& edges, HookTable& hooks)
      : entities_(entities), edges_(edges), hooks_(hooks) {}

  /// For each hook of this scope. `copyable` is the type of a change hook's pool.
  void watch(const RegistryHook& hook, const ComponentType* copyable);
  void unwatch(const RegistryHook& hook);
  bool idle() const { return pools_.empty() && tag_hooks_ == 0 && relation_hooks_ == 0; }

  /// Call these before the entity's own component is set or removed, before one of its edges comes
  /// or goes, and before it is erased.
  void before_writing(std::uint32_t index, Pool& pool);
  void before_edge(const EdgeLabel& label, std::uint32_t origin, std::uint32_t target);
  void before_erasing(std::uint32_t index);
  /// The entity is new, and has all that it was created with.
  void after_creating(std::uint32_t index);

  /// Whether there are notes. They refer to pools and labels, which must not be freed meanwhile.
  bool pending() const { return !order_.empty(); }
  /// Each runs hooks, inside a pass, and keeps the first exception in `failure`.
  void report(std::exception_ptr& failure);
  void report_losses(EntityId dying, std::exception_ptr& failure);
  void forget();

 private:
  /// An entity with a pool, or with a label and a target.
  struct Subject {
    EntityId entity;
    Pool* pool = nullptr;
    const EdgeLabel* label = nullptr;
    EntityId target;

    friend auto operator<=>(const Subject&, const Subject&) = default;
  };
  /// What could be read of a subject.
  struct Note {
    /// The entity that held it, or null.
    EntityId source;
    std::shared_ptr<const ValueBox> value;
    /// Whether the source has been given another value since.
    bool written = false;
  };
  struct Watched {
    Pool* pool;
    const ComponentType* copyable;
    int hooks;
  };

  bool watches(const EdgeLabel& label) const;
  Subject subject_of(const EdgeLabel& label, std::uint32_t origin, std::uint32_t target) const;
  bool holds(std::uint32_t index, const Subject& subject) const;
  EntityId source_of(const Subject& subject) const;
  std::vector<Subject> subjects_of(std::uint32_t index, std::uint32_t first_holder) const;
  Note read(const Subject& subject) const;
  void note(const Subject& subject, bool written);
  void before_reparenting(std::uint32_t child, std::uint32_t parent);
  void fire(const Subject& subject, const Note& before, EntityId source,
            std::exception_ptr& failure);

  EntityTable& entities_;
  const Edges& edges_;
  HookTable& hooks_;
  std::vector<Watched> pools_;
  int tag_hooks_ = 0;
  int relation_hooks_ = 0;
  // By entity, and then in an order that means nothing.
  std::map<Subject, Note> notes_;
  std::deque<Subject> order_;
  bool reporting_ = false;
};

}  // namespace tickwire::detail
