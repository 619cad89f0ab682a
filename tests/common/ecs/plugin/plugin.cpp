#include "plugin.hpp"

namespace plugin {

void play(tickwire::Registry& registry) {
  registry.each([](Shared& shared) { shared.value *= 2; });
  registry.create(Shared{7});
}

const void* description() { return &tickwire::detail::stored_type<Shared>(); }

}  // namespace plugin
