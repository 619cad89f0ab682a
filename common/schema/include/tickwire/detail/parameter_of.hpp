#pragma once

#include <boost/callable_traits/args.hpp>
#include <cstddef>
#include <tuple>
#include <type_traits>

namespace tickwire::detail {

/// The type, without const or reference, of a parameter of a function or a non-generic lambda.
template <class Fn, std::size_t Index>
using ParameterOf =
    std::remove_cvref_t<std::tuple_element_t<Index, boost::callable_traits::args_t<Fn>>>;

}  // namespace tickwire::detail
