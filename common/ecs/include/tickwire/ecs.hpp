#pragma once

// The ECS: registries, entities, queries, hooks and systems.

#include "tickwire/registry.hpp"
#include "tickwire/systems.hpp"
