#pragma once

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// Replaces what `log` says of entities with the way from `before` to `after`, whose schemas may
/// differ. An id that has come to mean another entity is both removed and created.
void log_state_difference(const WireState& before, const WireState& after, ChangeLog& log);

}  // namespace tickwire::detail
