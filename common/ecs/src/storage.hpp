#pragma once

// All that a registry holds. An entity is an index into `states_`; its components are
// in pools, and its tags, relations and links in `edges_`. Each change has a silent form, which
// keeps the indexes and the journal right, and a public one, which then delivers notices to hooks.
// The members are in storage_*.cpp, by subject.

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "edges.hpp"
#include "journal.hpp"
#include "listeners.hpp"
#include "memberships.hpp"
#include "tickwire/detail/access.hpp"
#include "tickwire/detail/core.hpp"
#include "tickwire/detail/image.hpp"

namespace tickwire::detail {

/// For messages: `Health`, or `int "hp"`.
std::string component_text(const ComponentType& type, const Key& name);
/// The order of pools for users. It is the same in every run.
bool pool_before(const Pool* a, const Pool* b);

class Storage final : public Core {
 public:
  Storage();
  ~Storage();
  static Storage& of(Core& core) { return static_cast<Storage&>(core); }
  static const Storage& of(const Core& core) { return static_cast<const Storage&>(core); }

  // Entities.
  std::size_t size() const { return size_; }
  std::uint32_t index_count() const { return static_cast<std::uint32_t>(states_.size()); }
  bool alive_at(std::uint32_t index) const { return (states_[index] & alive_flag) != 0; }
  void append_living(std::vector<std::uint32_t>& out) const;
  EntityId create(const Key* uid, std::span<const Incoming> components,
                  std::uint32_t parent = no_entity);
  void create_at(EntityId id, const Key& uid);
  EntityId find_uid(const Key& uid) const;
  const Key& uid(std::uint32_t index) const;
  std::string describe(EntityId id) const;
  /// The index of a living entity. Throws for any other.
  std::uint32_t index_of(EntityId id) const {
    if (!alive(id)) [[unlikely]]
      throw_dead(id);
    return id.index();
  }
  [[noreturn]] static void throw_dead(EntityId id);

  // Removal.
  void destroy(EntityId id);
  void announce_removal(EntityId id, Removal why);
  void erase(EntityId id);

  // Components.
  Pool* find_pool(const ComponentType& type, const Key& name) const;
  Pool& pool(const ComponentType& type, const Key& name);
  /// The unnamed pool of a type whose description has static storage.
  Pool& typed_pool(const ComponentType& type) {
    Pool* found = unnamed_pool(type);
    return found != nullptr ? *found : add_unnamed_pool(type);
  }
  /// Has null where a pool was freed.
  const std::vector<std::unique_ptr<Pool>>& pools() const { return pools_; }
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
  Hook add_hook(HookKind kind, const ComponentType* type, const Key& key,
                std::unique_ptr<HookFunction> function);
  void remove_hook(RegistryHook& listener);
  void defer_hooks() { deferring_ = true; }
  void run_deferred_hooks();

  // Passes, changes and images.
  bool in_pass() const { return passes_ > 0; }
  void begin_pass() { ++passes_; }
  void end_pass();
  /// A number that is never 0 and never repeats.
  std::uint64_t fresh_number() { return ++last_number_; }
  void track(bool on);
  void untrack(Pool& pool) { journal_.track(pool, false); }
  Changes take_changes();
  Image capture() const;
  void restore(const Image& image);
  void check_invariants() const;
  std::size_t key_count() const;
  std::size_t footprint() const;

 private:
  friend class Core;

  /// Its removal hooks have begun.
  static constexpr std::uint32_t dying_flag = 1;
  /// Hooks were told that all it holds is going, and must hear no more of it.
  static constexpr std::uint32_t announced_flag = 2;
  /// It may have a uid, edges or an entry in `more_pools_`.
  static constexpr std::uint32_t extras_flag = 4;
  static constexpr std::uint32_t alive_flag = 1U << flag_bits;
  static constexpr std::uint32_t generation_shift = flag_bits + 1;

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
  struct Doomed;

  void changed() { version_ = Version{static_cast<std::uint64_t>(version_) + 1}; }
  bool announced(std::uint32_t index) const { return (states_[index] & announced_flag) != 0; }
  bool usable(std::uint32_t index) const;

  std::uint32_t take_index();
  void check_new_uid(const Key& uid) const;
  void give_uid(std::uint32_t index, const Key& uid);
  void notify_created(EntityId id, std::span<const Incoming> components);
  std::vector<std::uint32_t> free_indices() const;

  void strip(std::uint32_t index);
  void strip_extras(std::uint32_t index);
  void erase_at(std::uint32_t index);
  void destroy_with_hooks(EntityId id);
  void find_dependents(std::uint32_t index, std::vector<Doomed>& out) const;
  void announce_losses(EntityId id, std::exception_ptr& failure);

  inline void insert(std::uint32_t index, Pool& pool, void* value);
  inline void put(std::uint32_t index, Pool& pool, void* value);
  inline void take(std::uint32_t index, Pool& pool);
  void note_set(std::uint32_t index, Pool& pool, Notices& notices);
  inline void unsettle(Pool& pool);
  Pool& add_unnamed_pool(const ComponentType& type);
  void list_late_pool(std::uint32_t index, Pool& pool);
  void unlist_late_pool(std::uint32_t index, Pool& pool);
  void set_with_hooks(std::uint32_t index, std::span<const Incoming> components);
  void set_with_hooks(std::uint32_t index, Pool& pool, void* value);
  void remove_with_hooks(std::uint32_t index, Pool& pool);
  void queue_sweep(Pool& pool);
  void sweep();
  void sweep_if_safe() {
    if (!due_pools_.empty() || edges_.sweep_due()) [[unlikely]] {
      if (!in_pass() && !journal_.recording()) sweep();
    }
  }

  void check_parent(std::uint32_t child, std::uint32_t parent) const;
  void connect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target, ValueBox value);
  void disconnect(EdgeLabel& label, std::uint32_t origin, std::uint32_t target);
  void note_edge(const EdgeLabel& label, std::uint32_t origin, std::uint32_t target, bool added,
                 Notices& notices) const;

  void deliver(std::span<Notice> notices);
  void deliver(Notices& notices) { deliver({notices.data(), notices.size()}); }
  void fire(const Notice& notice, std::exception_ptr& failure);
  void require_no_pass(const char* action) const;

  Memberships memberships_;
  /// The pools that hold an entity, of those that `memberships_` has no bit for.
  boost::unordered_flat_map<std::uint32_t, std::vector<Pool*>> more_pools_;
  /// A stack. `create_at` leaves the index that it takes in here, for `take_index` to skip.
  std::vector<std::uint32_t> free_;
  std::size_t size_ = 0;
  boost::unordered_flat_map<Key, std::uint32_t> by_uid_;
  /// On the heap, so that a reference to a uid lasts as long as its entity.
  boost::unordered_flat_map<std::uint32_t, std::unique_ptr<Key>> uids_;
  Key no_uid_;

  std::vector<std::unique_ptr<Pool>> pools_;
  std::vector<std::uint32_t> free_pool_numbers_;
  boost::unordered_flat_map<ComponentType, boost::unordered_flat_map<Key, Pool*>> pools_by_type_;
  /// Behind the shortcuts, for types that collide there.
  mutable boost::unordered_flat_map<const ComponentType*, Pool*> pools_by_address_;
  std::vector<Pool*> unsettled_;
  std::vector<Pool*> due_pools_;
  Edges edges_;
  /// The values of links removed, and the uids of entities destroyed, during this pass.
  std::vector<ValueBox> dead_links_;
  std::vector<std::unique_ptr<Key>> dead_uids_;
  std::size_t passes_ = 0;
  std::uint64_t last_number_ = 0;

  Journal journal_;
  bool deferring_ = false;
  std::vector<Notice> deferred_;
  Listeners listeners_;
  AbsenceExplainer explainer_;
};

}  // namespace tickwire::detail
