// Two teams of archers fight for a hill, in the fog. README.md has the rules.
#pragma once

#include <tickwire/simulation.hpp>

#include "game.hpp"

namespace arena {

tickwire::Simulation simulation();

}  // namespace arena
