#pragma once

#include <tickwire/simulation.hpp>

#include "game.hpp"

namespace eights {

tickwire::Simulation simulation();

}  // namespace eights
