#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/detail/attributes.hpp"
#include "tickwire/detail/core.hpp"
#include "tickwire/entity_id.hpp"
#include "tickwire/error.hpp"
#include "tickwire/key.hpp"

namespace tickwire {

/// A component that an entity holds: its C++ type, and its name if it has one.
struct ComponentInfo {
  std::string_view type;
  Key name;
};

/// A relation that an entity is the origin of.
struct RelationInfo {
  Key tag;
  EntityId target;
};

/// A read-only handle: an id and its registry, cheap to copy. Reads include what the entity
/// inherits, unless they say "own". On a dead entity `has`, `owns`, `try_get` and their like find
/// nothing, and other calls throw. Lists of entities are in order of index.
class ConstEntity {
 public:
  /// A handle to nothing. It is never alive.
  ConstEntity() = default;
  ConstEntity(detail::Core& core, EntityId id) : core_(&core), id_(id) {}

  EntityId id() const { return id_; }
  operator EntityId() const { return id_; }
  bool alive() const { return core_ != nullptr && core_->alive(id_); }
  const Registry& registry() const;
  /// Empty if the entity has none.
  const Key& uid() const;
  /// For messages: `entity 7`, or `entity "boss"`. It also works on a dead entity.
  std::string to_string() const;

  /// The component, or null.
  template <class T>
  const T* try_get() const {
    if (!alive()) return nullptr;
    const detail::Pool* pool = core_->unnamed_pool(detail::checked_type<T>());
    if (pool == nullptr) return nullptr;
    const void* own = pool->find_sized(id_.index(), sizeof(T));
    if (own != nullptr) [[likely]]
      return static_cast<const T*>(own);
    return static_cast<const T*>(inherit(core_, id_, *pool));
  }
  template <class T>
  const T* try_get(const Key& name) const {
    return static_cast<const T*>(read(detail::checked_type<T>(), name, true));
  }
  /// The component. Throws if it is missing.
  template <class T>
  const T& get() const {
    if (const T* value = try_get<T>()) [[likely]]
      return *value;
    missing(*this, detail::checked_type<T>(), nullptr);
  }
  template <class T>
  const T& get(const Key& name) const {
    if (const T* value = try_get<T>(name)) return *value;
    missing(*this, detail::checked_type<T>(), &name);
  }
  /// Whether `get` would find the component.
  template <class T>
  bool has() const {
    return try_get<T>() != nullptr;
  }
  template <class T>
  bool has(const Key& name) const {
    return try_get<T>(name) != nullptr;
  }
  /// Whether the entity holds the component itself.
  template <class T>
  bool owns(const Key& name = {}) const {
    return read(detail::checked_type<T>(), name, false) != nullptr;
  }
  /// Its own components, sorted by type and name.
  std::vector<ComponentInfo> components() const;

  /// Whether it has the tag, and whether it holds the tag itself.
  bool has_tag(const Key& tag) const;
  bool owns_tag(const Key& tag) const;
  /// Its own tags, sorted.
  std::vector<Key> tags() const;

  /// Whether `targets(tag)` includes this one.
  bool has_relation(const Key& tag, EntityId target) const;
  /// The one target, from the nearest of itself and its ancestors with any. Throws if several.
  std::optional<ConstEntity> target(const Key& tag) const;
  /// Its own targets and those of all its ancestors.
  std::vector<ConstEntity> targets(const Key& tag) const;
  /// The entities whose own relation with this tag points here.
  std::vector<ConstEntity> origins(const Key& tag) const;
  /// Its own relations, sorted by tag and target.
  std::vector<RelationInfo> relations() const;

  /// The component on the link to `target`, or null.
  template <class T>
  const T* try_get_link(EntityId target, const Key& name = {}) const {
    return static_cast<const T*>(read_link(detail::checked_type<T>(), name, target));
  }
  /// The component on the link to `target`. Throws if it is missing.
  template <class T>
  const T& get_link(EntityId target, const Key& name = {}) const {
    if (const T* value = try_get_link<T>(target, name)) return *value;
    missing_link(detail::checked_type<T>(), name, target);
  }
  /// Like `targets` and `origins`, for links that carry this component.
  template <class T>
  std::vector<ConstEntity> link_targets(const Key& name = {}) const {
    return ends(&detail::checked_type<T>(), name, false);
  }
  template <class T>
  std::vector<ConstEntity> link_origins(const Key& name = {}) const {
    return ends(&detail::checked_type<T>(), name, true);
  }

  friend bool operator==(const ConstEntity& a, const ConstEntity& b) {
    return a.core_ == b.core_ && a.id_ == b.id_;
  }
  friend std::ostream& operator<<(std::ostream& out, const ConstEntity& entity);

 private:
  friend class Entity;

  // The static ones take copies, so that a handle on a hot path can stay in registers.
  TICKWIRE_PURE static const void* inherit(const detail::Core* core, EntityId id,
                                           const detail::Pool& pool);
  [[noreturn]] static void missing(ConstEntity entity, const detail::ComponentType& type,
                                   const Key* name);
  [[noreturn]] void missing_link(const detail::ComponentType& type, const Key& name,
                                 EntityId target) const;
  const void* read(const detail::ComponentType& type, const Key& name, bool inherited) const;
  const void* read_link(const detail::ComponentType& type, const Key& name, EntityId target) const;
  std::vector<ConstEntity> ends(const detail::ComponentType* type, const Key& key,
                                bool reversed) const;
  detail::Core& living() const {
    if (!alive()) [[unlikely]]
      detail::Core::throw_dead(id_);
    return *core_;
  }

  detail::Core* core_ = nullptr;
  EntityId id_;
};

template <>
inline constexpr bool detail::is_handle<ConstEntity> = true;

}  // namespace tickwire
