#pragma once

#include <boost/config.hpp>

#include "tickwire/registry.hpp"

namespace plugin {

struct Shared {
  int value;
};

/// Doubles every Shared, and creates one more with the value 7, from inside a shared library.
BOOST_SYMBOL_EXPORT void play(tickwire::Registry& registry);
/// The library's own description of Shared.
BOOST_SYMBOL_EXPORT const void* description();

}  // namespace plugin
