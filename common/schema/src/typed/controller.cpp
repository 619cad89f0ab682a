#include "schema/typed/controller.hpp"

#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

std::optional<std::uint32_t> predicted_kind(const LocalSchema& schema, const Registry& registry,
                                            EntityId id) {
  for (std::uint32_t kind = 0; kind < schema.predicted().size(); ++kind) {
    const Pool* pool = Access::core(registry).unnamed_pool(*schema.predicted()[kind]->type);
    if (pool != nullptr && pool->find(id.index()) != nullptr) return kind;
  }
  return std::nullopt;
}

}  // namespace tickwire::detail
