#include <tickwire/server.hpp>

#include "rules.hpp"

int main(int argc, char** argv) {
  return tickwire::server_main(
      argc, argv, eights::simulation(),
      {.tick_rate = 10, .seed = std::nullopt, .limits = {.lag = std::chrono::seconds{1}}});
}
