// tickwire-server: the stock simulations behind the command line that any game's server has.
#include <tickwire/server.hpp>

#include "archery.hpp"
#include "arena.hpp"
#include "arena_page.hpp"
#include "flock.hpp"
#include "orbits.hpp"
#include "swarm.hpp"

int main(int argc, char** argv) {
  tickwire::Simulation playable_arena = arena::simulation();
  playable_arena.page = arena_page();
  playable_arena.lag = std::chrono::milliseconds{500};
  return tickwire::server_main(argc, argv,
                               {archery::simulation(), playable_arena, flocking::simulation(),
                                orbits::simulation(), swarm::simulation()});
}
