// What must hold of whatever a reader has accepted. A breach is a finding.
#pragma once

#include <string_view>

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::fuzz {

void require_json(std::string_view text);
/// Prints a tick as JSON. Throws Error if a value is malformed, which a mirror does not check.
void require_printable(const detail::WireState& state, const detail::ChangeLog& log);
void require_invariants(const Registry& registry);

}  // namespace tickwire::fuzz
