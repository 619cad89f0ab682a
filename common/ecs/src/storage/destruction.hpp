// Destroying has three steps, each done for a whole cascade before the next: `on_remove`, the hooks
// for what the entities hold, and erasing. So every hook sees every entity intact.
#pragma once

#include "storage/storage.hpp"

namespace tickwire::detail {

/// Destroys a living entity, and those that cascade from it. Throws the first exception of a hook.
void destroy_with_hooks(Storage& storage, EntityId id);
/// The first two steps for one entity, which the caller then erases.
void announce_removal(Storage& storage, EntityId id, Removal why);

}  // namespace tickwire::detail
