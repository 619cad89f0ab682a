#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "tickwire/const_entity.hpp"

namespace tickwire {

/// A handle that can also write. Writes reach only what the entity holds itself, and return the
/// handle so that they chain. Removing what is absent or merely inherited does nothing.
class Entity : public ConstEntity {
 public:
  using ConstEntity::ConstEntity;

  Registry& registry() const;

  /// `get<T>` gives the entity's own component to write, and marks it as written. `get<const T>`
  /// reads its own or an inherited one. Both throw if there is none.
  template <class T>
  T& get() const {
    if (T* value = try_get<T>()) [[likely]]
      return *value;
    missing(*this, detail::checked_type<T>(), nullptr);
  }
  template <class T>
  T& get(const Key& name) const {
    if (T* value = try_get<T>(name)) return *value;
    missing(*this, detail::checked_type<T>(), &name);
  }
  /// Like `get`, but null if there is none.
  template <class T>
  T* try_get() const {
    if constexpr (std::is_const_v<T>) {
      return ConstEntity::try_get<T>();
    } else {
      if (!alive()) return nullptr;
      core_->require_writable();
      detail::Pool* pool = core_->unnamed_pool(detail::checked_type<T>());
      if (pool == nullptr) return nullptr;
      void* value = pool->find_sized(id_.index(), sizeof(T));
      if (value != nullptr) pool->mark(id_.index());
      return static_cast<T*>(value);
    }
  }
  template <class T>
  T* try_get(const Key& name) const {
    if constexpr (std::is_const_v<T>) {
      return ConstEntity::try_get<T>(name);
    } else {
      return static_cast<T*>(write(detail::checked_type<T>(), name));
    }
  }

  /// Adds or overwrites components. Hooks run once all of them are there.
  template <class... Components>
  Entity set(Components... components) const {
    // A copy, because this handle may itself be in a component that the change moves.
    const Entity self = *this;
    if constexpr (sizeof...(Components) == 1) {
      put(changing(), id_.index(), detail::checked_type<Components>()...,
          std::addressof(components)...);
    } else {
      const std::array<detail::Incoming, sizeof...(Components)> all{
          detail::Incoming{&detail::checked_type<Components>(), std::addressof(components)}...};
      put(changing(), id_.index(), all);
    }
    return self;
  }
  /// Adds or overwrites a named component: `set_named("hp", 10)`.
  template <class T>
  Entity set_named(const Key& name, T component) const {
    return put(detail::checked_type<T>(), name, std::addressof(component));
  }
  /// Removes components.
  template <class First, class... Rest>
  Entity remove() const {
    const Entity self = *this;
    take(changing(), id_.index(), detail::checked_type<First>());
    ((self.alive() ? void(self.remove<Rest>()) : void()), ...);
    return self;
  }
  template <class T>
  Entity remove(const Key& name) const {
    return take(detail::checked_type<T>(), name);
  }

  /// An entity has a tag once at most. An empty key throws.
  Entity add_tag(const Key& tag) const;
  Entity remove_tag(const Key& tag) const;

  /// Makes `target` the only target of this tag. A dead target throws, as does a cycle of `is_a`.
  Entity set_relation(const Key& tag, EntityId target) const;
  /// Adds one more target. It also throws for a second target of `is_a`.
  Entity add_relation(const Key& tag, EntityId target) const;
  /// Removes one target, or all of them.
  Entity remove_relation(const Key& tag, EntityId target) const;
  Entity remove_relation(const Key& tag) const;
  /// As on ConstEntity, with handles that can write.
  std::optional<Entity> target(const Key& tag) const;
  std::vector<Entity> targets(const Key& tag) const;
  std::vector<Entity> origins(const Key& tag) const;

  /// Adds or overwrites a link: a relation that carries a component. A dead target throws.
  template <class T>
  Entity set_link(EntityId target, T component, const Key& name = {}) const {
    return put_link(detail::checked_type<T>(), name, target, std::addressof(component));
  }
  template <class T>
  Entity remove_link(EntityId target, const Key& name = {}) const {
    return take_link(detail::checked_type<T>(), name, target);
  }
  /// Like `get` and `try_get`, for the component on the link to `target`.
  template <class T>
  T& get_link(EntityId target, const Key& name = {}) const {
    if (T* value = try_get_link<T>(target, name)) return *value;
    missing_link(detail::checked_type<T>(), name, target);
  }
  template <class T>
  T* try_get_link(EntityId target, const Key& name = {}) const {
    if constexpr (std::is_const_v<T>) {
      return ConstEntity::try_get_link<T>(target, name);
    } else {
      return static_cast<T*>(write_link(detail::checked_type<T>(), name, target));
    }
  }
  /// As on ConstEntity, with handles that can write.
  template <class T>
  std::vector<Entity> link_targets(const Key& name = {}) const {
    return writable(ConstEntity::link_targets<T>(name));
  }
  template <class T>
  std::vector<Entity> link_origins(const Key& name = {}) const {
    return writable(ConstEntity::link_origins<T>(name));
  }

  /// Creates an entity that inherits from this one, with these components of its own.
  template <class... Components>
  Entity instantiate(Components... components) const {
    const std::array<detail::Incoming, sizeof...(Components)> all{
        detail::Incoming{&detail::checked_type<Components>(), std::addressof(components)}...};
    return make_instance(all);
  }
  /// Destroys the entity and every relation and link from or to it. It does nothing to a dead
  /// entity, and throws for the global one.
  void destroy() const;

 private:
  detail::Core& changing() const {
    living().require_writable();
    return *core_;
  }
  void* write(const detail::ComponentType& type, const Key& name) const;
  static void put(detail::Core& core, std::uint32_t index, const detail::ComponentType& type,
                  void* value);
  static void put(detail::Core& core, std::uint32_t index,
                  std::span<const detail::Incoming> components);
  Entity put(const detail::ComponentType& type, const Key& name, void* value) const;
  static void take(detail::Core& core, std::uint32_t index, const detail::ComponentType& type);
  Entity take(const detail::ComponentType& type, const Key& name) const;
  void* write_link(const detail::ComponentType& type, const Key& name, EntityId target) const;
  Entity put_link(const detail::ComponentType& type, const Key& name, EntityId target,
                  void* value) const;
  Entity take_link(const detail::ComponentType& type, const Key& name, EntityId target) const;
  Entity make_instance(std::span<const detail::Incoming> components) const;
  std::vector<Entity> writable(const std::vector<ConstEntity>& entities) const;
};

template <>
inline constexpr bool detail::is_handle<Entity> = true;

}  // namespace tickwire
