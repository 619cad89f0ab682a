#pragma once

#include <algorithm>
#include <array>

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// Whether a tick says that this entity is in a far cell. `state` is as `log` left it.
inline bool is_in_far_cell(const WireState& state, const ChangeLog& log, EntityId id) {
  if (log.far_groups.empty()) return false;
  return std::ranges::any_of(std::array{Layer::main, Layer::owner}, [&](Layer layer) {
    const Group* group = state.locate(id, layer).first;
    return group != nullptr && log.is_far(group->id());
  });
}

}  // namespace tickwire::detail
