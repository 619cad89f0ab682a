#pragma once

// All that a registry holds. An entity's components are in pools, and its tags, relations and links
// in `edges_`. Each change has a silent form, which keeps the indexes and the journal right, and a
// public one, which then has the notifier tell the hooks.

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "ecs/threads/workers.hpp"
#include "storage/edges.hpp"
#include "storage/entity_table.hpp"
#include "storage/journal.hpp"
#include "storage/memberships.hpp"
#include "storage/notifier.hpp"
#include "storage/pin.hpp"
#include "storage/pool_table.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

class Storage final : public EntityTable {
 public:
  static Storage& of(Core& core) { return static_cast<Storage&>(core); }
  static const Storage& of(const Core& core) { return static_cast<const Storage&>(core); }

  // Entities.
  EntityId create(const Key* uid, std::span<const Incoming> components,
                  std::uint32_t parent = no_entity);
  void create_at(EntityId id, const Key& uid);
  void destroy(EntityId id);
  /// Without hooks.
  void erase(EntityId id);

  // Components.
  Pool* find_pool(const ComponentType& type, const Key& name) const {
    return pools_.find(type, name);
  }
  Pool& pool(const ComponentType& type, const Key& name);
  /// The unnamed pool of a type whose description has static storage.
  Pool& typed_pool(const ComponentType& type) {
    Pool* found = unnamed_pool(type);
    return found != nullptr ? *found : add_unnamed_pool(type);
  }
  /// Has null where a pool was freed.
  const std::vector<std::unique_ptr<Pool>>& pools() const { return pools_.all(); }
  void pools_of(std::uint32_t index, std::vector<Pool*>& out) const;
  inline void set(std::uint32_t index, std::span<const Incoming> components);
  inline void set(std::uint32_t index, Pool& pool, void* value);
  inline void remove(std::uint32_t index, Pool& pool);
  /// The value at the entity's nearest ancestor that has one, or null.
  void* inherit(std::uint32_t index, const Pool& pool) const;
  void explain_absence(AbsenceExplainer explainer) { explainer_ = std::move(explainer); }
  std::string_view why_absent(const ComponentType& type, const Key& name) const {
    return explainer_ ? explainer_(type, name) : std::string_view();
  }

  // Tags, relations and links. A tag's target is `no_entity`, and only a link has a value.
  const Edges& edges() const { return edges_; }
  EdgeLabel& label(EdgeKind kind, const ComponentType* type, const Key& key) {
    return edges_.label(kind, type, key);
  }
  void add_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target,
                void* value = nullptr);
  void remove_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target);
  /// Leaves the origin with this one target, or with none.
  void replace_edges(EdgeLabel& label, std::uint32_t origin, std::uint32_t target);
  void mark_edge(EdgeLabel& label, std::uint32_t origin, std::uint32_t target);

  // Hooks.
  Hook add_hook(const HookFilter& filter, std::unique_ptr<HookFunction> function);
  void remove_hook(RegistryHook& entry);
  Notifier& notifier() { return notifier_; }

  // Passes and changes.
  bool in_pass() const { return passes_ > 0; }
  void begin_pass() {
    if (!frozen_) ++passes_;
  }
  void end_pass();
  void require_no_pass(const char* action) const;
  /// A number that is never 0 and never repeats.
  std::uint64_t fresh_number() { return ++last_number_; }
  void track(bool on);
  void untrack(Pool& pool) { journal_.track(pool, false); }
  Changes take_changes();
  Pin& pin() { return pin_; }

  // Threads.
  enum class Sharing {
    none,
    /// Inside a pass: every change throws.
    frozen,
    /// Also, no read writes anything, so that several threads can read.
    concurrent,
  };
  void share(Sharing sharing);
  Workers& workers() { return workers_; }
  /// Starts or stops giving an unnamed pool's marks to a follower.
  void follow(Pool& pool, PoolFollower& follower, bool on);
  /// Call it where no game code can still be writing through a reference, as between two systems.
  void settle_followers() {
    for (Pool* pool : followed_) pool->hand_over_marks(WriteMarks::Writes::done);
  }
  /// Followers hold it to catch up, which a question from any thread can make them do.
  std::mutex& followers_mutex() { return followers_mutex_; }

  // Silent changes, for destroying and restoring. `sweep_if_safe` must follow them.
  /// Takes away all that the entity holds.
  void strip(std::uint32_t index);
  void erase_at(std::uint32_t index);
  inline void insert(std::uint32_t index, Pool& pool, void* value);
  void connect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target, ValueBox value);
  /// Frees the pools and labels that nothing uses any more, unless something may still name them.
  void sweep_if_safe() {
    if (pools_.sweep_due() || edges_.sweep_due()) [[unlikely]] {
      if (!in_pass() && !journal_.recording()) sweep();
    }
  }

 private:
  friend class Core;

  /// Those that hold the entity, of the pools that `memberships_` has a bit for.
  template <class Visit>
  void each_early_pool(std::uint32_t index, const Visit& visit) const {
    memberships_.each(index, [&](std::uint32_t number) {
      Pool* pool = pools()[number].get();
      if (pool != nullptr && pool->position(index) != Pool::none) visit(*pool);
    });
  }
  void notify_created(EntityId id, std::span<const Incoming> components);
  void strip_extras(std::uint32_t index);
  inline void put(std::uint32_t index, Pool& pool, void* value);
  inline void take(std::uint32_t index, Pool& pool);
  inline void unsettle(Pool& pool);
  Pool& add_unnamed_pool(const ComponentType& type);
  void list_late_pool(std::uint32_t index, Pool& pool);
  void unlist_late_pool(std::uint32_t index, Pool& pool);
  void set_with_hooks(std::uint32_t index, std::span<const Incoming> components);
  void set_with_hooks(std::uint32_t index, Pool& pool, void* value);
  void remove_with_hooks(std::uint32_t index, Pool& pool);
  void check_parent(std::uint32_t child, std::uint32_t parent) const;
  void disconnect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target);
  void sweep();

  // First, since a hook or a component may hold the last copy of a follower.
  std::vector<Pool*> followed_;
  Memberships memberships_;
  /// The pools that hold an entity, of those that `memberships_` has no bit for.
  boost::unordered_flat_map<std::uint32_t, std::vector<Pool*>> more_pools_;
  PoolTable pools_;
  std::vector<Pool*> unsettled_;
  Edges edges_;
  /// The values of links removed, and the uids of entities destroyed, during this pass.
  std::vector<ValueBox> dead_links_;
  std::vector<std::unique_ptr<Key>> dead_uids_;
  std::size_t passes_ = 0;
  std::uint64_t last_number_ = 0;

  Journal journal_;
  Notifier notifier_{*this, edges_};
  Pin pin_;
  AbsenceExplainer explainer_;

  bool concurrent_ = false;
  Workers workers_;
  std::mutex followers_mutex_;
};

}  // namespace tickwire::detail
