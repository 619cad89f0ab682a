#include <tickwire/server.hpp>

#include "games/convoy.hpp"

int main(int argc, char** argv) {
  return tickwire::server_main(argc, argv, convoy::simulation(true));
}
