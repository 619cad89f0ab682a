#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "tickwire/detail/attributes.hpp"
#include "tickwire/detail/component_type.hpp"
#include "tickwire/detail/plain_array.hpp"
#include "tickwire/detail/pool.hpp"
#include "tickwire/entity_id.hpp"

namespace tickwire {
class Registry;
}

namespace tickwire::detail {

/// Counts structural changes. No component can alias a type of its own, so the compiler drops the
/// check for changes from a loop whose body makes none.
enum class Version : std::uint64_t {};

/// A component on its way into a registry, which moves from `value`.
struct Incoming {
  const ComponentType* type;
  void* value;
};

/// The description of T, after checking that it makes sense as a component.
template <class T>
constexpr const ComponentType& checked_type() {
  using Plain = std::remove_const_t<T>;
  static_assert(!std::is_same_v<Plain, const char*>,
                "tickwire: a string literal is not a component; use set_named(name, value), "
                "create_with_uid(uid, ...) or a std::string");
  static_assert(!is_handle<Plain>,
                "tickwire: an Entity or a Player is not a component; store its EntityId or "
                "PlayerId, and get it back with registry.find or room.find");
  return stored_type<Plain>();
}

/// The part of a registry's state that inline code reads. The rest is in Storage.
class Core {
 public:
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  bool alive(EntityId id) const {
    return id.index() < states_.size() &&
           states_[id.index()] >> flag_bits == ((std::uint64_t{id.generation()} << 1U) | 1U);
  }
  /// The id of the living entity with this index.
  EntityId id_at(std::uint32_t index) const { return {index, states_[index] >> (flag_bits + 1)}; }
  /// The unnamed pool of a type whose description has static storage, or null.
  Pool* unnamed_pool(const ComponentType& type) const {
    const Shortcut& shortcut = shortcuts_[shortcut_of(type)];
    if (shortcut.type == &type) [[likely]]
      return shortcut.pool;
    return look_up(type);
  }
  /// For a call that needs this entity alive.
  [[noreturn]] static void throw_dead(EntityId id);
  /// Whether a parallel system is running.
  bool frozen() const { return frozen_; }
  void require_writable() const {
    if (frozen_) [[unlikely]]
      throw_frozen();
  }
  Version version() const { return version_; }
  Registry& registry() const { return *registry_; }

 protected:
  // A state is a generation, then a bit for being alive, then these many flags.
  static constexpr std::uint32_t flag_bits = 3;

  struct Shortcut {
    const ComponentType* type = nullptr;
    Pool* pool = nullptr;
  };

  Core() = default;
  ~Core() = default;
  static std::size_t shortcut_of(const ComponentType& type) {
    return reinterpret_cast<std::uintptr_t>(&type) / sizeof(Shortcut) % 256;
  }
  /// It only fills caches. Saying so lets a loop of reads keep the rest in registers.
  TICKWIRE_PURE TICKWIRE_COLD Pool* look_up(const ComponentType& type) const;
  [[noreturn]] static void throw_frozen();

  PlainArray<std::uint32_t> states_;
  bool frozen_ = false;
  Version version_{};
  Registry* registry_ = nullptr;
  mutable std::array<Shortcut, 256> shortcuts_;

  friend class tickwire::Registry;
};

/// While one exists no component moves, so every reference lasts. Passes nest.
class Pass {
 public:
  explicit Pass(const Registry& registry);
  explicit Pass(Core& core);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass();

 private:
  Core& core_;
};

}  // namespace tickwire::detail
