// Usage: bench_follow ADDRESS FIRST_TICK
// The C++ client that the bindings are measured against. runner/bindings.py says what it does.
#include <ctime>
#include <iostream>
#include <tickwire/client.hpp>
#include <vector>

#include "swarm.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::uint64_t first_tick = std::stoull(argv[2]);
  tickwire::Client client{swarm::schema(), argv[1]};
  std::vector<swarm::Position> positions;
  std::clock_t start = 0;
  std::size_t copies = 0;
  while (client.wait(std::chrono::seconds(10))) {
    positions.resize(client.registry().size());
    swarm::Position* next = positions.data();
    client.registry().each([&](const swarm::Position& position) { *next++ = position; });
    if (client.tick() >= first_tick && copies++ == 0) start = std::clock();
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  double sum = 0;
  client.registry().each([&](const swarm::Position& position) { sum += position.x; });
  std::cout << std::fixed << R"({"seconds": )" << seconds << R"(, "copies": )" << copies
            << R"(, "sum": )" << sum << "}\n";
}
