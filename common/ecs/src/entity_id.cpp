#include "tickwire/entity_id.hpp"

static_assert(tickwire::EntityId{~0U, tickwire::EntityId::max_generation}.value() < (1ULL << 53U));
