#pragma once

// Reads what a function needs from its parameters. Each Parameter<P> has a `need`, and a `get`
// that makes the argument from the value's address.

#include <array>
#include <cstddef>
#include <type_traits>

#include "tickwire/detail/cursor.hpp"
#include "tickwire/entity.hpp"
#include "tickwire/parameters.hpp"

namespace tickwire::detail {

template <class... P>
struct Parameters {};

template <class R, class... P>
Parameters<P...> parameters_of(R (*)(P...));
template <class R, class C, class... P>
Parameters<P...> parameters_of(R (C::*)(P...));
template <class R, class C, class... P>
Parameters<P...> parameters_of(R (C::*)(P...) const);
template <class Fn>
auto parameters_of(const Fn&) -> decltype(parameters_of(&Fn::operator()));

/// The row that an argument is made for.
struct Row {
  const Visit& visit;
  const std::uint32_t* entity;
};

template <class T>
constexpr Need component_need(Need::Kind kind, std::string_view name = {}) {
  return {kind, &checked_type<T>(), name, !std::is_const_v<T>, !std::is_const_v<T>};
}

struct PlainParameter {
  using Value = const std::byte;
  static constexpr Need need{};
  static constexpr std::array<Need, 0> terms{};
  static constexpr bool valid = true;
  static constexpr bool mutates = false;
  static constexpr bool wants_context = false;
  static constexpr bool wants_step = false;
  /// If so, its `get` takes a Slice and a row.
  static constexpr bool needs_parallel = false;
  static constexpr bool wants_random = false;
};

template <class T, Need::Kind Kind>
struct ComponentParameter : PlainParameter {
  using Value = T;
  static constexpr Need need = component_need<T>(Kind);
  static constexpr bool mutates = !std::is_const_v<T>;
};

/// The parameters that are passed by value. Any other type here is a component by value.
template <class P>
struct ByValue : PlainParameter {
  static constexpr bool valid = false;
};

template <class Handle>
  requires(std::is_same_v<Handle, Entity> || std::is_same_v<Handle, ConstEntity>)
struct ByValue<Handle> : PlainParameter {
  static constexpr Need need{Need::Kind::entity, nullptr, {}};
  static constexpr bool mutates = std::is_same_v<Handle, Entity>;
  static Handle get(const Row& row, Value*) {
    return {*row.visit.core, row.visit.core->id_at(*row.entity)};
  }
};

template <Literal Name, class T>
struct ByValue<Named<Name, T>> : ComponentParameter<T, Need::Kind::required> {
  static constexpr Need need = component_need<T>(Need::Kind::required, Name.view());
  static Named<Name, T> get(const Row&, T* value) { return Named<Name, T>(*value); }
};

template <class T, Literal Name>
struct ByValue<Variable<T, Name>> : ComponentParameter<T, Need::Kind::variable> {
  static constexpr Need need = component_need<T>(Need::Kind::variable, Name.view());
  static Variable<T, Name> get(const Row&, T* value) { return Variable<T, Name>(*value); }
};

template <class T>
struct FilterTerm {
  static constexpr Need need(Need::Kind kind) { return component_need<const T>(kind); }
};
template <Literal Name, class T>
struct FilterTerm<Named<Name, T>> {
  static constexpr Need need(Need::Kind kind) { return component_need<const T>(kind, Name.view()); }
};
template <Literal Name>
struct FilterTerm<Tag<Name>> {
  static constexpr Need need(Need::Kind kind) { return {kind, nullptr, Name.view()}; }
};
template <class T>
struct FilterTerm<Own<T>> {
  static constexpr Need need(Need::Kind kind) {
    Need own = FilterTerm<T>::need(kind);
    own.own = true;
    return own;
  }
};

template <class Filter, Need::Kind Kind, class... T>
struct FilterParameter : PlainParameter {
  static constexpr std::array<Need, sizeof...(T)> terms{FilterTerm<T>::need(Kind)...};
  static Filter get(const Row&, Value*) { return {}; }
};
template <class... T>
struct ByValue<With<T...>> : FilterParameter<With<T...>, Need::Kind::required, T...> {};
template <class... T>
struct ByValue<Without<T...>> : FilterParameter<Without<T...>, Need::Kind::excluded, T...> {};

template <class T>
concept NotAComponent =
    ByValue<std::remove_const_t<T>>::valid || std::is_same_v<std::remove_const_t<T>, Registry> ||
    is_context<std::remove_const_t<T>> || is_step<std::remove_const_t<T>>;

template <class P>
struct Parameter : ByValue<P> {};

template <class T>
  requires(!NotAComponent<T>)
struct Parameter<T&> : ComponentParameter<T, Need::Kind::required> {
  static T& get(const Row&, T* value) { return *value; }
};

template <class T>
  requires(!NotAComponent<T>)
struct Parameter<T*> : ComponentParameter<T, Need::Kind::optional> {
  static T* get(const Row&, T* value) { return value; }
};

template <class T>
  requires(ByValue<T>::valid)
struct Parameter<const T&> : ByValue<T> {};

template <class T>
  requires std::is_same_v<std::remove_const_t<T>, Registry>
struct Parameter<T&> : PlainParameter {
  static constexpr bool mutates = !std::is_const_v<T>;
  static T& get(const Row& row, Value*) { return row.visit.core->registry(); }
};

template <class T>
  requires is_context<std::remove_const_t<T>>
struct Parameter<T&> : PlainParameter {
  static constexpr bool wants_context = true;
  static T& get(const Row& row, Value*) { return *static_cast<T*>(row.visit.context); }
};

template <class T>
  requires is_step<T>
struct Parameter<const T&> : PlainParameter {
  static constexpr bool wants_step = true;
  static const T& get(const Row& row, Value*) { return *static_cast<const T*>(row.visit.step); }
};

/// One Need for each parameter, and then the terms of the filters.
template <class... P>
inline constexpr auto needs_of = [] {
  std::array<Need, (sizeof...(P) + ... + Parameter<P>::terms.size())> needs{Parameter<P>::need...};
  std::size_t count = sizeof...(P);
  [[maybe_unused]] const auto add = [&](const auto& terms) {
    for (const Need& term : terms) needs[count++] = term;
  };
  (add(Parameter<P>::terms), ...);
  return needs;
}();

}  // namespace tickwire::detail
