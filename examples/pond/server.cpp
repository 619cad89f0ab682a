#include "rules.hpp"

int main(int argc, char** argv) {
  return tickwire::server_main(argc, argv, pond::schema(), pond::set_up,
                               {.limits = {.lag = std::chrono::milliseconds{500}}});
}
