#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "tickwire/detail/core.hpp"
#include "tickwire/entity.hpp"
#include "tickwire/key.hpp"

namespace tickwire {

/// Why an entity leaves a registry. Only a mirror's entities go out of view.
enum class Removal { destroyed, out_of_view };

/// What a hook on a component, a tag or a relation hears of.
enum class HookScope {
  /// What the entity itself holds.
  own,
  /// What a read would give: also a change of its prefab, or the loss of an override.
  inherited,
};

namespace detail {

enum class HookKind { create, remove, change, tag, relation };

/// Which changes a hook wants.
struct HookFilter {
  HookKind kind;
  /// The name of a component, or the only tag to report if it is not empty.
  Key key;
  HookScope scope = HookScope::own;
  /// Of a component. It has static storage, and for the inherited scope it has `copy`.
  const ComponentType* type = nullptr;
};

/// Everything that any kind of hook is told.
struct HookEvent {
  Entity entity;
  Removal removal = Removal::destroyed;
  const void* before = nullptr;
  const void* after = nullptr;
  const Key* key = nullptr;
  Entity target;
  bool added = false;
  HookScope scope = HookScope::own;
};

/// A hook's function, which need not be copyable.
struct HookFunction {
  virtual ~HookFunction() = default;
  virtual void call(const HookEvent& event) = 0;
};

/// What a Hook token refers to.
struct HookEntry {
  virtual ~HookEntry() = default;
  virtual void remove() = 0;
};

}  // namespace detail

/// Names a hook, in order to remove it. Dropping the token keeps the hook.
class Hook {
 public:
  Hook() = default;
  explicit Hook(std::weak_ptr<detail::HookEntry> entry) : entry_(std::move(entry)) {}

  /// Stops the hook at once. It is safe inside a hook, twice, and after the registry is gone.
  void remove();

 private:
  std::weak_ptr<detail::HookEntry> entry_;
};

namespace detail {

Hook add_hook(Registry& registry, const HookFilter& filter, std::unique_ptr<HookFunction> function);

/// The hook calls of Registry and MirrorHooks. `Handle` is what their functions receive. Hooks run
/// in the order added. All run even if one throws; the change completes, and the first exception
/// is then rethrown.
template <class Owner, class Handle>
class HookCalls {
 public:
  /// Calls `fn(entity)` once, after everything given to `create` is there.
  template <class Fn>
  Hook on_create(Fn fn) {
    static_assert(std::is_invocable_v<Fn&, Handle>,
                  "tickwire: on_create takes fn(entity); a mirror's entity is a ConstEntity");
    return add({HookKind::create, {}},
               [fn = std::move(fn)](const HookEvent& event) mutable { fn(Handle(event.entity)); });
  }

  /// Calls `fn(entity)` or `fn(entity, Removal)` once, before anything is taken away.
  template <class Fn>
  Hook on_remove(Fn fn) {
    static_assert(
        std::is_invocable_v<Fn&, Handle> || std::is_invocable_v<Fn&, Handle, Removal>,
        "tickwire: on_remove takes fn(entity[, Removal]); a mirror's entity is a ConstEntity");
    return add({HookKind::remove, {}}, [fn = std::move(fn)](const HookEvent& event) mutable {
      if constexpr (std::is_invocable_v<Fn&, Handle, Removal>) {
        fn(Handle(event.entity), event.removal);
      } else {
        fn(Handle(event.entity));
      }
    });
  }

  /// Calls `fn(entity, const T* before, const T* after)` when an entity's own T is set or removed,
  /// or leaves with the entity. `before` is null for an addition, and `after` for a removal.
  template <class T, class Fn>
  Hook on_change(Fn fn) {
    return on_change<T>(Key(), std::move(fn));
  }
  template <class T, class Fn>
  Hook on_change(const Key& name, Fn fn) {
    return add_change<T>({HookKind::change, name, HookScope::own, &checked_type<T>()},
                         std::move(fn));
  }
  /// With HookScope::inherited, `before` and `after` are what `try_get<const T>` gave and gives.
  /// T must be copyable.
  template <class T, class Fn>
  Hook on_change(Fn fn, HookScope scope) {
    return on_change<T>(Key(), std::move(fn), scope);
  }
  template <class T, class Fn>
  Hook on_change(const Key& name, Fn fn, HookScope scope) {
    static_assert(std::is_copy_constructible_v<T>,
                  "tickwire: on_change<T> with a HookScope needs a T that can be copied");
    checked_type<T>();
    return add_change<T>({HookKind::change, name, scope, &component_type<std::remove_const_t<T>>()},
                         std::move(fn));
  }

  /// Calls `fn(entity, const Key& tag, bool added)` when an entity gains or loses any tag.
  template <class Fn>
  Hook on_tag(Fn fn, HookScope scope = HookScope::own) {
    static_assert(std::is_invocable_v<Fn&, Handle, const Key&, bool>,
                  "tickwire: on_tag takes fn(entity, const Key& tag, bool added)");
    return add({HookKind::tag, {}, scope}, [fn = std::move(fn)](const HookEvent& event) mutable {
      fn(Handle(event.entity), *event.key, event.added);
    });
  }
  /// Calls `fn(entity, bool added)` for one tag.
  template <class Fn>
  Hook on_tag(const Key& tag, Fn fn, HookScope scope = HookScope::own) {
    static_assert(std::is_invocable_v<Fn&, Handle, bool>,
                  "tickwire: on_tag(tag, fn) takes fn(entity, bool added)");
    return add({HookKind::tag, tag, scope}, [fn = std::move(fn)](const HookEvent& event) mutable {
      fn(Handle(event.entity), event.added);
    });
  }

  /// Calls `fn(origin, const Key& tag, target, bool added)` when any relation comes or goes.
  template <class Fn>
  Hook on_relation(Fn fn, HookScope scope = HookScope::own) {
    static_assert(std::is_invocable_v<Fn&, Handle, const Key&, Handle, bool>,
                  "tickwire: on_relation takes fn(origin, const Key& tag, target, bool added)");
    return add({HookKind::relation, {}, scope},
               [fn = std::move(fn)](const HookEvent& event) mutable {
                 fn(Handle(event.entity), *event.key, Handle(event.target), event.added);
               });
  }
  /// Calls `fn(origin, target, bool added)` for the relations with one tag.
  template <class Fn>
  Hook on_relation(const Key& tag, Fn fn, HookScope scope = HookScope::own) {
    static_assert(std::is_invocable_v<Fn&, Handle, Handle, bool>,
                  "tickwire: on_relation(tag, fn) takes fn(origin, target, bool added)");
    return add({HookKind::relation, tag, scope},
               [fn = std::move(fn)](const HookEvent& event) mutable {
                 fn(Handle(event.entity), Handle(event.target), event.added);
               });
  }

 private:
  friend Owner;
  HookCalls() = default;

  template <class T, class Fn>
  Hook add_change(const HookFilter& filter, Fn fn) {
    static_assert(std::is_invocable_v<Fn&, Handle, const T*, const T*>,
                  "tickwire: on_change<T> takes fn(entity, const T* before, const T* after)");
    return add(filter, [fn = std::move(fn)](const HookEvent& event) mutable {
      fn(Handle(event.entity), static_cast<const T*>(event.before),
         static_cast<const T*>(event.after));
    });
  }

  template <class Fn>
  Hook add(const HookFilter& filter, Fn fn) {
    struct Function final : HookFunction {
      explicit Function(Fn&& from) : held(std::move(from)) {}
      void call(const HookEvent& event) override { held(event); }
      Fn held;
    };
    return add_hook(static_cast<Owner*>(this)->hooked_registry(), filter,
                    std::unique_ptr<HookFunction>(new Function(std::move(fn))));
  }
};

/// A base for whatever shows a mirror. It has a registry's hook calls, with read-only handles.
class MirrorHooks : public HookCalls<MirrorHooks, ConstEntity> {
 protected:
  /// Only keeps the address, so `registry` can be a member that is not yet constructed.
  explicit MirrorHooks(Registry& registry) : hooked_(&registry) {}

 private:
  friend HookCalls;
  Registry& hooked_registry() { return *hooked_; }

  Registry* hooked_;
};

}  // namespace detail
}  // namespace tickwire
