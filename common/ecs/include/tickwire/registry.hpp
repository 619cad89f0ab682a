#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "tickwire/detail/core.hpp"
#include "tickwire/detail/visit.hpp"
#include "tickwire/entity.hpp"
#include "tickwire/hooks.hpp"
#include "tickwire/matches.hpp"
#include "tickwire/parameters.hpp"
#include "tickwire/query.hpp"

namespace tickwire {
namespace detail {
struct Access;
}

/// A world: entities with their components, tags and relations. A `const Registry` has the whole
/// read API and gives no way to write. One thread at a time may use a registry, even to read,
/// except inside a parallel system.
class Registry : public detail::HookCalls<Registry, Entity> {
 public:
  Registry();
  /// Handles and hooks follow the move. What is left behind can only be destroyed or assigned.
  /// A running room keeps its registry: moving from that takes nothing, and fails the room.
  Registry(Registry&& other) noexcept;
  /// Throws if either is a running room's, or inside a system, `each` or hook of this one.
  Registry& operator=(Registry&& other) noexcept(false);
  /// Runs no hooks.
  ~Registry();

  /// Creates an entity with these components.
  template <class... Components>
  Entity create(Components... components) {
    const std::array<detail::Incoming, sizeof...(Components)> all{
        detail::Incoming{&detail::checked_type<Components>(), std::addressof(components)}...};
    return {*core_, make(nullptr, all)};
  }
  /// The same, with a uid. Throws if the uid is empty or in use.
  template <class... Components>
  Entity create_with_uid(const Key& uid, Components... components) {
    const std::array<detail::Incoming, sizeof...(Components)> all{
        detail::Incoming{&detail::checked_type<Components>(), std::addressof(components)}...};
    return {*core_, make(&uid, all)};
  }
  /// The entity with this uid. If there is none it is created; a const registry throws.
  Entity operator[](const Key& uid);
  ConstEntity operator[](const Key& uid) const;

  /// The entity with this id. Throws if it is not alive.
  Entity get(EntityId id) { return {*core_, checked(id)}; }
  ConstEntity get(EntityId id) const { return {*core_, checked(id)}; }
  /// The entity with this id or uid, if it is alive.
  std::optional<Entity> find(EntityId id) { return handle<Entity>(id); }
  std::optional<ConstEntity> find(EntityId id) const { return handle<ConstEntity>(id); }
  std::optional<Entity> find(const Key& uid) { return find(id_of(uid)); }
  std::optional<ConstEntity> find(const Key& uid) const { return find(id_of(uid)); }

  /// The entity that holds variables. It always exists.
  Entity global() { return {*core_, EntityId::global()}; }
  ConstEntity global() const { return {*core_, EntityId::global()}; }
  /// How many entities are alive, not counting the global one.
  std::size_t size() const;

  /// Calls `fn` for each entity that has what its parameters ask for, as for a system. `fn` may
  /// change anything. The global entity is visited only if it has a required component.
  template <class Fn>
  void each(Fn&& fn) {
    detail::visit_each<true>({core_}, fn);
  }
  template <class Fn>
  void each(Fn&& fn) const {
    detail::visit_each<false>({core_}, fn);
  }
  /// The entities that match a query.
  Matches<Entity> query(Query query) { return {*core_, std::move(query)}; }
  Matches<ConstEntity> query(Query query) const { return {*core_, std::move(query)}; }

  /// From now on, destroying the target of a relation with this tag destroys its origins too.
  void cascade(const Key& relation);

  /// How many threads may share a parallel system, up to 1,024. The default, 0, is one for each
  /// core that the process may use. A room sets it from RoomOptions::threads.
  void set_threads(std::size_t threads);

 private:
  friend HookCalls;
  friend struct detail::Access;

  Registry& hooked_registry() { return *this; }
  EntityId make(const Key* uid, std::span<const detail::Incoming> components);
  EntityId id_of(const Key& uid) const;
  EntityId checked(EntityId id) const {
    if (!core_->alive(id)) [[unlikely]]
      detail::Core::throw_dead(id);
    return id;
  }
  template <class Handle>
  std::optional<Handle> handle(EntityId id) const {
    if (!core_->alive(id)) return std::nullopt;
    return Handle(*core_, id);
  }

  detail::Core* core_;
};

}  // namespace tickwire
