#pragma once

#include <cstddef>
#include <functional>
#include <new>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace tickwire::detail {

/// What compiled code needs in order to store a C++ type. One type can have several of these, so
/// compare them with `==`, never by address.
struct ComponentType {
  /// The C++ name, for messages.
  std::string_view name;
  std::size_t size;
  std::size_t align;
  /// Whether memcpy copies and moves it, and destroying it does nothing.
  bool trivial;
  /// Value-initializes raw memory. Null if the type cannot.
  void (*construct)(void* at);
  /// Copy-constructs into raw memory. Null if the type cannot.
  void (*copy)(void* at, const void* from);
  /// Move-constructs into raw memory. `from` must still be destroyed.
  void (*move)(void* at, void* from) noexcept;
  void (*destroy)(void* at) noexcept;
  const std::type_info* info;

  /// Equal across shared libraries. It is not stable between builds: never order by it.
  std::size_t hash() const { return info->hash_code(); }
  friend std::size_t hash_value(const ComponentType& type) { return type.hash(); }
  friend bool operator==(const ComponentType& a, const ComponentType& b) {
    // Clang's type_info compares same-named types of different anonymous namespaces as equal.
    return a.info == b.info ||
           (*a.info == *b.info && a.name.find("(anonymous") == std::string_view::npos);
  }
};

/// Specialized as true for a type that points into a registry or a room, and so cannot be saved.
template <class T>
inline constexpr bool is_handle = false;

template <class T>
constexpr auto type_name() {
#if defined(_MSC_VER) && !defined(__clang__)
  std::string_view text = __FUNCSIG__;
  text.remove_prefix(text.find("type_name<") + 10);
  return text.substr(0, text.rfind('>'));
#else
  std::string_view text = __PRETTY_FUNCTION__;
  text.remove_prefix(text.find("T = ") + 4);
  return text.substr(0, text.rfind(']'));
#endif
}

template <class T, bool WithCopy>
constexpr ComponentType describe_component() {
  static_assert(std::is_object_v<T> && !std::is_array_v<T> && !std::is_const_v<T> &&
                    std::is_move_constructible_v<T>,
                "tickwire: a component must be a movable value type");
  ComponentType type{
      type_name<T>(),
      sizeof(T),
      alignof(T),
      std::is_trivially_copyable_v<T>,
      nullptr,
      nullptr,
      [](void* at, void* from) noexcept { ::new (at) T(std::move(*static_cast<T*>(from))); },
      [](void* at) noexcept { static_cast<T*>(at)->~T(); },
      &typeid(T)};
  if constexpr (WithCopy && std::is_default_constructible_v<T>) {
    type.construct = [](void* at) { ::new (at) T(); };
  }
  if constexpr (WithCopy && std::is_copy_constructible_v<T>) {
    type.copy = [](void* at, const void* from) { ::new (at) T(*static_cast<const T*>(from)); };
  }
  return type;
}

template <class T, bool WithCopy>
inline constexpr ComponentType component_type_v = describe_component<T, WithCopy>();

/// The full description of T.
template <class T>
constexpr const ComponentType& component_type() {
  return component_type_v<T, true>;
}

/// Equals component_type<T>(), but has `construct` and `copy` only for trivial types. The registry
/// uses this one, since a struct that holds a vector of unique_ptr claims a copy constructor that
/// does not compile. So copy through a component_type<T>(), not through a pool's type.
template <class T>
constexpr const ComponentType& stored_type() {
  return component_type_v<T, std::is_trivially_copyable_v<T>>;
}

}  // namespace tickwire::detail

template <>
struct std::hash<tickwire::detail::ComponentType> {
  std::size_t operator()(const tickwire::detail::ComponentType& type) const { return type.hash(); }
};
