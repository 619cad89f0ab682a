#include "serving.hpp"

#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <csignal>
#include <iostream>

#include "process_signals.hpp"
#include "tick_loop.hpp"

namespace tickwire::detail {
namespace {

std::string check_listen_flag(const std::string& text) {
  try {
    if (text != "off") Address::parse_listener(text);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

std::string check_http_flag(const std::string& text) {
  return text == "off" ? "" : "this server has no HTTP listener, so the only value is off";
}

// Returns how many connections leave enough descriptors for saves and the game's own files.
std::size_t raise_descriptor_limit() {
  constexpr rlim_t reserved = 64;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return limit.rlim_cur - std::min(reserved, limit.rlim_cur / 2);
}

}  // namespace

void add_listening_flags(CLI::App& command, ServerOptions& options) {
  command
      .add_option("--listen", options.listen, "Where TCP clients connect; port 0 picks a free one")
      ->type_name("HOST:PORT|off")
      ->capture_default_str()
      ->check(check_listen_flag);
  command.add_option("--http", "Only off is available")->type_name("off")->check(check_http_flag);
}

void add_flag_variables(CLI::App& command) {
  for (CLI::Option* flag : command.get_options()) {
    if (flag->get_positional()) continue;
    std::string name = flag->get_single_name();
    if (name == "help" || name == "version" || name == "log-level") continue;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
      return static_cast<char>(letter == '-' ? '_' : std::toupper(letter));
    });
    flag->envname("TICKWIRE_" + name);
  }
}

void serve(ServerOptions options, const Logger& log,
           const std::function<std::unique_ptr<Feed>(Executor)>& make_feed,
           const std::function<void()>& after_tick) {
  // A closed log pipe or a limit on file size is an error to report, not a reason to die unsaved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  options.limits.connections = std::min(options.limits.connections, raise_descriptor_limit());

  TickLoop loop{options, log};
  const ProcessSignals signals{log, [&loop] { loop.stop(); }};
  const std::unique_ptr<Feed> feed = make_feed(loop.executor());
  if (loop.address()) std::cout << "listening on " << loop.address()->url() << '\n' << std::flush;
  loop.run(*feed, after_tick);
}

}  // namespace tickwire::detail
