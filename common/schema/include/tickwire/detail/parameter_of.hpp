#pragma once

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>

#include "tickwire/detail/visit.hpp"

namespace tickwire::detail {

template <class List, std::size_t Index>
struct NthParameter {};
template <class... P, std::size_t Index>
  requires(Index < sizeof...(P))
struct NthParameter<Parameters<P...>, Index> : std::tuple_element<Index, std::tuple<P...>> {};

/// The type, without const or reference, of a parameter of a function or a non-generic lambda.
template <class Fn, std::size_t Index>
using ParameterOf = std::remove_cvref_t<
    typename NthParameter<decltype(parameters_of(std::declval<Fn>())), Index>::type>;

/// Takes the `Leading` arguments and then a value of a type that it spells out. It returns nothing,
/// since a result would look like an answer and be ignored.
template <class Fn, class... Leading>
concept HandlerOf = std::is_void_v<
    std::invoke_result_t<Fn&, Leading..., const ParameterOf<Fn, sizeof...(Leading)>&>>;

}  // namespace tickwire::detail
