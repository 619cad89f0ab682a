// Short forms for a person. They hold users' text, so pass them through `printable`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// `moon (#3)`, or `#3` for an entity without a uid.
std::string entity_text(const WireState& state, EntityId id);
/// `Health{amount: 9}`, `[ship]` or `[LandedOn -> moon (#3)]`. A component's `value` may be null.
std::string part_text(const WireState& state, const Part& part, const std::string* value);
/// `Hit{damage: 50}`.
std::string value_text(const WireSchema& schema, TypeNumber type, std::string_view value);
/// `1 entity`, `2 entities`.
std::string count_text(std::uint64_t count, std::string_view one, std::string_view many);

}  // namespace tickwire::detail
