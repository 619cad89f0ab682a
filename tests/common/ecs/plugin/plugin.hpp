#pragma once

#include "tickwire/registry.hpp"

namespace plugin {

struct Shared {
  int value;
};

/// Doubles every Shared, and creates one more with the value 7, from inside a shared library.
[[gnu::visibility("default")]] void play(tickwire::Registry& registry);
/// The library's own description of Shared.
[[gnu::visibility("default")]] const void* description();

}  // namespace plugin
