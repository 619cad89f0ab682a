#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "tickwire/detail/cursor.hpp"
#include "tickwire/detail/signature.hpp"

namespace tickwire::detail {

template <class P>
using ValueOf = typename Parameter<P>::Value;

/// A parameter's value in one row of a run. No entity of a run has an optional component.
template <class P>
ValueOf<P>* value_in_run(void* first, std::size_t row) {
  constexpr Need::Kind kind = Parameter<P>::need.kind;
  if constexpr (kind == Need::Kind::required) return static_cast<ValueOf<P>*>(first) + row;
  if constexpr (kind == Need::Kind::variable) return static_cast<ValueOf<P>*>(first);
  return nullptr;
}

template <class P>
ValueOf<P>* gathered_value(const Column& column, std::size_t row) {
  constexpr Need::Kind kind = Parameter<P>::need.kind;
  if constexpr (kind == Need::Kind::required || kind == Need::Kind::optional) {
    return static_cast<ValueOf<P>*>(column.gathered[row]);
  }
  return value_in_run<P>(column.first, 0);
}

/// The inner loops: calls `fn` for each match, and goes back to the cursor after any change.
template <class... P, class Fn, std::size_t... I>
void visit_rows(const Visit& visit, Fn& fn, std::index_sequence<I...>) {
  std::array<Column, needs_of<P...>.size()> columns;
  Cursor cursor(visit, needs_of<P...>, columns.data());
  const Core& core = *visit.core;
  std::size_t row = 0;
  while (const std::size_t count = cursor.next(row)) {
    [[maybe_unused]] const std::uint32_t* const entities = cursor.entities();
    const Version seen = core.version();
    if (cursor.is_run()) {
      [[maybe_unused]] const std::array<void*, sizeof...(P)> first{columns[I].first...};
      for (row = 0; row < count && core.version() == seen; ++row) {
        static_cast<void>(
            fn(Parameter<P>::get({visit, entities + row}, value_in_run<P>(first[I], row))...));
      }
    } else {
      for (row = 0; row < count && core.version() == seen; ++row) {
        static_cast<void>(
            fn(Parameter<P>::get({visit, entities + row}, gathered_value<P>(columns[I], row))...));
      }
    }
  }
}

/// What follows from a function's parameters.
template <class List>
struct Signature {
  static constexpr bool valid = false;

  /// Gives a wrong signature one error, and no more.
  static void refuse() {
    static_assert(!std::is_void_v<List>,
                  "tickwire: a system must be a function or lambda whose parameter types are "
                  "spelled out, without auto, templates or overloads");
  }
};

template <class... P>
struct Signature<Parameters<P...>> {
  static constexpr bool valid = (Parameter<P>::valid && ...);
  static constexpr bool mutates = (Parameter<P>::mutates || ...);
  static constexpr bool wants_context = (Parameter<P>::wants_context || ...);
  static constexpr bool wants_step = (Parameter<P>::wants_step || ...);
  static constexpr bool needs_parallel = (Parameter<P>::needs_parallel || ...);
  static constexpr std::size_t parameters = sizeof...(P);

  static void refuse() {
    static_assert(
        valid,
        "tickwire: take a component as T&, const T& or const T*, never by value; take "
        "Entity, Named, Variable, Deferred and their like by value, and Registry by reference");
  }
  static std::span<const Need> needs() { return needs_of<P...>; }
  template <class Fn>
  static void run(const Visit& visit, Fn& fn) {
    static_assert(!needs_parallel,
                  "tickwire: only a system of add_parallel can take a Deferred or an EntityRandom");
    if constexpr (!needs_parallel) visit_rows<P...>(visit, fn, std::index_sequence_for<P...>());
  }
};

void parameters_of(...);

template <class Fn>
using SignatureOf = Signature<decltype(parameters_of(std::declval<std::decay_t<Fn>>()))>;

/// `each`, for a registry that can or cannot be written.
template <bool Writable, class Fn>
void visit_each(const Visit& visit, Fn& fn) {
  using Takes = SignatureOf<Fn>;
  if constexpr (Takes::valid) {
    static_assert(Writable || !Takes::mutates,
                  "tickwire: this registry is read-only: take const T& and ConstEntity");
    static_assert(!Takes::wants_context, "tickwire: only a system can take a Room; capture it");
    static_assert(!Takes::wants_step, "tickwire: only a system can take a Step; capture it");
    Takes::run(visit, fn);
  } else {
    Takes::refuse();
  }
}

}  // namespace tickwire::detail
