#pragma once

#include <tickwire/simulation.hpp>

#include "game.hpp"

namespace duel {

tickwire::Simulation simulation();

}  // namespace duel
