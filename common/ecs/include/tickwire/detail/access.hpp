#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "tickwire/detail/changes.hpp"
#include "tickwire/detail/image.hpp"
#include "tickwire/detail/pool.hpp"
#include "tickwire/random.hpp"
#include "tickwire/registry.hpp"
#include "tickwire/systems.hpp"

namespace tickwire::detail {

class Workers;

/// What a room or a view gives its systems.
struct Surroundings {
  void* context = nullptr;
  const void* step = nullptr;
  Random* random = nullptr;
};

/// Why a component of this type and name may be missing, or nothing if there is no special reason.
using AbsenceExplainer = std::function<std::string_view(const ComponentType&, const Key&)>;

/// A link that an entity holds. It lasts until the next structural change.
struct LinkView {
  const ComponentType& type;
  const Key& name;
  EntityId target;
  void* value;
};

/// The registry with its types erased, for replication, mirrors and saves. Tags and relations have
/// no type, so Entity's own calls serve: `tags`, `owns_tag`, `add_tag`, `relations` and the rest.
/// Nothing here looks at what is inherited. A call that changes a dead entity throws.
struct Access {
  /// Entity indices are below this.
  static constexpr std::uint32_t max_entities = 1U << 26U;

  static Core& core(const Registry& registry) { return *registry.core_; }
  /// Runs systems that may take a reference to `context`, whose type is marked by `is_context`,
  /// and one to `step`, whose type is marked by `is_step`. `random` seeds each EntityRandom.
  static void run(Systems& systems, Registry& registry, void* context, const void* step = nullptr,
                  Random* random = nullptr) {
    systems.run(registry, {context, step, random});
  }
  static Workers& workers(const Registry& registry);
  /// The id of the living entity with this index.
  static EntityId id_at(const Registry& registry, std::uint32_t index) {
    return registry.core_->id_at(index);
  }
  /// Every living entity in order of index, starting with the global one.
  static std::vector<EntityId> entities(const Registry& registry);

  /// Finds or makes a pool. An unnamed pool lasts as long as the registry. A named one is freed
  /// once it is empty, so look it up for each use; it does outlast any Pass, deferred hooks and
  /// the Changes that name it.
  static Pool& pool(Registry& registry, const ComponentType& type, const Key& name = {});
  static Pool* find_pool(const Registry& registry, const ComponentType& type, const Key& name = {});
  /// Every pool, in an order that means nothing.
  static std::vector<Pool*> pools(const Registry& registry);
  /// Replaces `out` by the pools that hold a living entity, in an order that means nothing.
  static void pools_of(const Registry& registry, EntityId id, std::vector<Pool*>& out);
  /// Whether the entity holds any tag, relation or link. It is quick, and allocates nothing.
  static bool has_edges(const Registry& registry, EntityId id);
  /// Whether any entity inherits from this one. Likewise.
  static bool has_instances(const Registry& registry, EntityId id);
  /// The entity that it inherits from, or the null id. Likewise.
  static EntityId parent(const Registry& registry, EntityId id);

  /// Adds or overwrites a component by moving from `value`, with marks and hooks.
  static void set(Registry& registry, EntityId id, Pool& pool, void* value);
  static void remove(Registry& registry, EntityId id, Pool& pool);
  /// Whether any change hook listens. If none does, a mirror can write through `Pool::find`, and
  /// then call `Pool::mark`.
  static bool has_hooks(const Pool& pool);

  /// Whether the origin holds this relation itself. False if either end is dead.
  static bool owns_relation(const Registry& registry, EntityId origin, const Key& tag,
                            EntityId target);
  /// The links from an entity, sorted.
  static std::vector<LinkView> links(const Registry& registry, EntityId origin);
  /// A link's value, or null. Writing through it leaves no mark.
  static void* find_link(const Registry& registry, EntityId origin, const ComponentType& type,
                         const Key& name, EntityId target);
  /// Adds or overwrites a link by moving from `value`.
  static void set_link(Registry& registry, EntityId origin, const ComponentType& type,
                       const Key& name, EntityId target, void* value);
  static void remove_link(Registry& registry, EntityId origin, const ComponentType& type,
                          const Key& name, EntityId target);

  /// Starts or stops recording changes, in all pools. There is one record, for one reader.
  static void track(Registry& registry, bool on = true);
  /// Stops recording for one pool that nobody replicates.
  static void untrack(Registry& registry, Pool& pool);
  /// What changed since the last call. Throws during a pass.
  static Changes take_changes(Registry& registry);

  /// Creates an entity with this id, even one that was used before. Throws if the id is out of
  /// range, or if its index or the uid is in use.
  static Entity create(Registry& registry, EntityId id, const Key& uid = {});
  /// Makes sure that no later entity gets one of these ids, which are not alive. Throws for one
  /// whose index is held by an entity of an earlier generation.
  static void keep_dead(Registry& registry, std::span<const EntityId> ids);
  /// Runs `on_remove`, and then the hooks for the loss of the entity's components, tags and
  /// relations, all on the intact state. Nothing about this entity fires again. `erase` must
  /// follow.
  static void announce_removal(Registry& registry, EntityId id, Removal why);
  /// Takes an entity and the relations and links to it away, with no hook and no cascade.
  static void erase(Registry& registry, EntityId id);
  /// Queues all hooks but those of a removal, until `run_deferred_hooks`. That runs every
  /// `on_create` and then the rest in order, skips dead entities, and rethrows the first exception.
  /// When applying a tick, remove relations before adding any: `is_a` refuses a passing cycle.
  static void defer_hooks(Registry& registry);
  static void run_deferred_hooks(Registry& registry);
  /// For the message of a `get` that finds nothing.
  static void explain_absence(Registry& registry, AbsenceExplainer explainer);

  /// Throws during a pass.
  static Image capture(const Registry& registry);
  /// Replaces all that the registry holds, and runs no hook. Values are value-initialized, so each
  /// type needs `construct`: use `component_type<T>()`. Fill them in through `Pool::at` and
  /// `find_link`. Any pool, tag, relation or link may be left out. If the image is inconsistent or
  /// the registry is pinned it throws, and the registry is as it was.
  static void restore(Registry& registry, const Image& image);
  /// From now on, nothing can replace the registry as a whole.
  static void pin(Registry& registry);
  /// Throws if somebody has tried to move from a pinned registry since the last call.
  static void report_refused_move(Registry& registry);

  /// Throws if the registry's indexes disagree with each other.
  static void check_invariants(const Registry& registry);
  /// How many keys the registry keeps: uids, names of pools, and labels of tags, relations and
  /// links.
  static std::size_t key_count(const Registry& registry);
};

}  // namespace tickwire::detail
