#include "replication/send/routes.hpp"

namespace tickwire::detail {

Routes::Routes(Registry& registry, LocalSchema schema)
    : registry_(registry), schema_(std::move(schema)), types_(schema_.types().size()) {
  for (const LocalType& type : schema_.types()) {
    types_[type.number].encoder.emplace(schema_, type.number);
    if (type.kind == TypeKind::component) {
      types_[type.number].unnamed = &Access::pool(registry, *type.type);
    }
  }
}

const Routes::Route* Routes::of(const Pool& pool) {
  if (pool.number() >= cache_.size()) cache_.resize(pool.number() + 1);
  Cached& cached = cache_[pool.number()];
  if (cached.serial != pool.serial())
    cached = {pool.serial(), of_link(pool.type(), pool.name(), {})};
  return cached.route ? &*cached.route : nullptr;
}

std::optional<Routes::Route> Routes::of_link(const ComponentType& type, const Key& name,
                                             EntityId target) const {
  if (schema_.server_only(type, name)) return std::nullopt;
  const bool owner_only = schema_.owner_only(type, name);
  has_owner_only_ = has_owner_only_ || owner_only;
  return Route{{schema_.find(TypeKind::component, type)->number, name, target},
               owner_only ? Layer::owner : Layer::main};
}

const Pool& Routes::pool(const Part& part) const {
  if (part.key.empty()) return *types_[part.type].unnamed;
  return *Access::find_pool(registry_, *schema_.types()[part.type].type, part.key);
}

}  // namespace tickwire::detail
