// The values of tw_schema and tw_describe. docs/guides/c.md gives their shapes.
#pragma once

#include "c/values/value_tree.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

void describe_schema(const WireSchema& schema, ValueTree& tree);
/// The state must show the entity.
void describe_entity(const WireState& state, EntityId id, ValueTree& tree);

}  // namespace tickwire::detail
