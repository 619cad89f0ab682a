#include <tickwire/server.hpp>

#include "games/stash.hpp"

int main(int argc, char** argv) { return tickwire::server_main(argc, argv, stash::simulation()); }
