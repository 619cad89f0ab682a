#include <tickwire/server.hpp>

#include "rules.hpp"

int main(int argc, char** argv) { return tickwire::server_main(argc, argv, duel::simulation()); }
