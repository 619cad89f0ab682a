#include <boost/nowide/args.hpp>
#include <iostream>
#include <vector>

#include "client/flags/bots_flags.hpp"
#include "platform/utf8_path.hpp"
#include "tickwire/bots.hpp"

namespace tickwire {

int bots_main(int argc, const char* const* argv, const Schema& schema,
              const std::function<void(Bot&)>& behaviour, const BotsOptions& defaults) {
  char** words = const_cast<char**>(argv);
  [[maybe_unused]] const boost::nowide::args in_utf8(argc, words);
  std::vector<const char*> arguments(words, words + argc);
  if (arguments.empty()) arguments.push_back("bots");
  const std::string name = detail::utf8_of(detail::path_from_utf8(arguments[0]).filename());
  detail::CommandLine line{name,
                           "Plays " + std::string(schema.game()) + " with headless players.",
                           {name + " localhost:7777 --count 20 --duration 60"}};
  detail::BotsFlags flags{defaults};
  detail::Command command = line.only_command([&] {
    flags.play(
        [&](std::string_view address, const BotsOptions& options) {
          return run_bots(schema, address, options, behaviour);
        },
        [](std::string_view report) { std::cout << report; });
    return detail::exit_done;
  });
  flags.add_to(command);
  return line.run(static_cast<int>(arguments.size()), arguments.data());
}

}  // namespace tickwire
