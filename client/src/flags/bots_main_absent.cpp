#include <iostream>

#include "cli/command_line.hpp"
#include "tickwire/bots.hpp"

namespace tickwire {

int bots_main(int, const char* const*, const Schema&, const std::function<void(Bot&)>&,
              const BotsOptions&) {
  std::cerr << "this build of Tickwire reads no flags; call run_bots, or install CLI11 and build "
               "with -DTICKWIRE_BUILD_PROGRAMS=ON\n";
  return detail::exit_failed;
}

}  // namespace tickwire
