// States and ticks as JSON, in the forms that docs/reference/command-line.md gives.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// Appends an entity as it stands in a state.
void append_entity_json(const WireState& state, EntityId id, std::string& out);

/// Gives `write` the whole state in pieces, with one entity a line.
void write_state_json(const WireState& state, std::uint64_t tick,
                      const std::function<void(std::string_view)>& write);
std::string state_json(const WireState& state, std::uint64_t tick);

/// Appends a described struct under the name of its type: `{"Hit": {"damage": 50}}`.
void append_value_json(const WireSchema& schema, TypeNumber type, std::string_view value,
                       std::string& out, MemoryLimit limit = {});

/// Each change of a log once, its columns included, in the order of entities and then of parts.
std::vector<ChangeLog::Change> sorted_changes(const ChangeLog& log, MemoryLimit limit = {});

/// Appends one tick, without a line break. `state` is as `log` left it. With `only`, other
/// entities are left out. `me` and `acked` appear if the log has them.
void append_tick_json(const WireState& state, const ChangeLog& log, std::string& out,
                      EntityId only = {});

}  // namespace tickwire::detail
