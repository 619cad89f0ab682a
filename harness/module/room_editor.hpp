#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "c/values/value_tree.hpp"
#include "schema/typed/local_schema.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// Reads and writes a room's own components by their names. Each call throws if the name is
/// unknown.
class RoomEditor {
 public:
  RoomEditor(const Schema& schema, Registry& registry)
      : types_(schema, SchemaForm::scene), registry_(registry) {}

  /// Null if the entity neither has nor inherits it. It lasts until the next call.
  const tw_value* get(EntityId id, std::string_view component);
  /// Throws if the entity is not alive, or the value does not fit.
  void set(EntityId id, std::string_view component, const nlohmann::json& value);

 private:
  const void* find(EntityId id, const ComponentType& type, const Key& name) const;

  LocalSchema types_;
  Registry& registry_;
  ValueTree value_;
};

}  // namespace tickwire::detail
