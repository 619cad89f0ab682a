#pragma once

// What a system or an `each` callback can take, besides components, handles and the registry.

#include <cstddef>
#include <string_view>

namespace tickwire {
namespace detail {

/// A string literal as a template argument. `Literal<0>` stands for no name.
template <std::size_t Size>
struct Literal {
  constexpr Literal() = default;
  constexpr Literal(const char (&from)[Size + (Size == 0 ? 1 : 0)]) {
    for (std::size_t i = 0; i < Size; ++i) text[i] = from[i];
  }
  constexpr std::string_view view() const {
    return Size == 0 ? std::string_view() : std::string_view(text, Size - 1);
  }
  char text[Size + 1]{};
};
template <std::size_t Size>
Literal(const char (&)[Size]) -> Literal<Size>;

/// Refers to a component, and reads like a pointer that is never null.
template <class T>
class Reference {
 public:
  explicit Reference(T& value) : value_(&value) {}
  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }
  operator T&() const { return *value_; }

 private:
  T* value_;
};

/// Specialize it as true for a type that systems can take by reference. `Access::run` is given
/// the object's address.
template <class T>
inline constexpr bool is_context = false;
/// The same for the one context that a room and a client's prediction both give.
template <class T>
inline constexpr bool is_step = false;

}  // namespace detail

/// A named component: `Named<"hp", int>` is like `int&`, and `Named<"hp", const int>` like
/// `const int&`. Reach the value with `*` or `->`.
template <detail::Literal Name, class T>
struct Named : detail::Reference<T> {
  using detail::Reference<T>::Reference;
};

/// A component of the global entity: `Variable<const Wind>` or `Variable<int, "score">`. A system
/// that would be called without it throws.
template <class T, detail::Literal Name = detail::Literal<0>{}>
struct Variable : detail::Reference<T> {
  using detail::Reference<T>::Reference;
};

/// Visits only entities that have all of these: component types, `Named`, `Tag` or `Own`.
template <class... Terms>
struct With {};

/// Visits only entities that have none of these.
template <class... Terms>
struct Without {};

/// A tag, inside `With` or `Without`.
template <detail::Literal Name>
struct Tag {};

/// Leaves out what is inherited: `Without<Own<Prefab>>` skips a prefab but not its instances.
template <class Term>
struct Own {};

}  // namespace tickwire
