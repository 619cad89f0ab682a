#include "serving.hpp"

#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <csignal>
#include <iostream>

#include "agones.hpp"
#include "process_signals.hpp"
#include "security_flags.hpp"
#include "settings.hpp"
#include "web_site.hpp"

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
  return text == "off" || http_is_built() ? check_listen_flag(text) : http_is_missing;
}

void add_allowing_flag(CLI::App& command, const char* flag, const char* type,
                       std::vector<std::string>& list, std::string (*read)(std::string_view),
                       const char* help) {
  command.add_option(flag, list, help)
      ->type_name(type)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check([read](const std::string& text) -> std::string {
        try {
          read(text);
          return {};
        } catch (const Error& error) {
          return error.what();
        }
      });
}

// Returns how many connections leave enough descriptors for saves and the game's own files.
std::size_t raise_descriptor_limit(std::size_t rooms) {
  const rlim_t reserved = 64 + (3 * rooms);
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
  options.http = http_is_built() ? "127.0.0.1:7778" : "off";
  command
      .add_option("--http", options.http, "The viewer, WebSocket clients, /healthz and /metrics")
      ->type_name("HOST:PORT|off")
      ->capture_default_str()
      ->check(check_http_flag);
  add_allowing_flag(command, "--allow-host", "NAME", options.allowed_hosts, canonical_host,
                    "A name of this server, besides localhost and IP addresses; * is any");
  add_allowing_flag(command, "--allow-origin", "URL", options.allowed_origins, canonical_origin,
                    "Another site whose pages may connect; * is any");
  command.add_option("--page", options.page_folder, "Serve this folder's files under /play/")
      ->type_name("FOLDER")
      ->check([](const std::string& name) {
        return std::string(name.empty() ? "the folder's name is empty" : "");
      });
  add_seconds_option(command, "--stall-time", options.stall_time,
                     "/healthz fails once no tick has been able to run for this long")
      ->check(real_number(0.5, 1e6));
  add_security_flags(command, options);
}

void add_flag_variables(CLI::App& command) {
  for (CLI::Option* flag : command.get_options()) {
    if (flag->get_positional()) continue;
    std::string name = flag->get_single_name();
    if (name == "help" || name == "version" || name.starts_with("log-")) continue;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
      return static_cast<char>(letter == '-' ? '_' : std::toupper(letter));
    });
    flag->envname("TICKWIRE_" + name);
  }
}

void serve(ServerOptions options, const Logger& log, RoomMaker make_room,
           const Simulation* simulation, std::function<void()> after_tick) try {
  if (options.http == "off" && !options.page_folder.empty()) {
    throw UsageError("--page cannot be served with --http off");
  }
  // A closed log pipe or a limit on file size is an error to report, not a reason to die unsaved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  options.limits.connections =
      std::min(options.limits.connections, raise_descriptor_limit(options.rooms.limit));

  Host host{options, log, std::move(make_room), simulation};
  Agones agones{agones_port(), [&host] { return host.ticking(); }, log};
  const auto stop = [&] {
    host.stop();
    agones.stop();
  };
  const ProcessSignals signals{log, stop};
  if (options.rooms.limit == 0) host.open(options.room);
  if (host.address()) std::cout << "listening on " << host.address()->url() << '\n';
  if (host.http_address()) std::cout << "listening on " << host.http_url() << '\n';
  std::cout << std::flush;
  agones.ready();
  host.run(std::move(after_tick));
  agones.shutdown();
} catch (const OptionError& error) {
  throw UsageError(error.what());
}

}  // namespace tickwire::detail
