#include <tickwire/server.hpp>

#include "games/kart.hpp"

int main(int argc, char** argv) {
  return tickwire::server_main(argc, argv, kart::simulation({.drones = true}));
}
