// tickwire-server: the stock simulations behind the command line that any game's server has.
#include <tickwire/server.hpp>

#include "archery.hpp"
#include "arena.hpp"
#include "orbits.hpp"
#include "swarm.hpp"

int main(int argc, char** argv) {
  return tickwire::server_main(
      argc, argv,
      {archery::simulation(), arena::simulation(), orbits::simulation(), swarm::simulation()});
}
