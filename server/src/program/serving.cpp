#include "program/serving.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <tuple>

#include "admission/trusted_proxies.hpp"
#include "ecs/threads/workers.hpp"
#include "game/settings.hpp"
#include "live/room_checks.hpp"
#include "program/process_signals.hpp"
#include "program/security_flags.hpp"
#include "server/pacing/link_pacer.hpp"
#include "web/path_prefix.hpp"
#include "web/web_site.hpp"

namespace tickwire::detail {
namespace {

void check_listen_flag(const std::string& text) {
  if (text != "off") Address::parse_listener(text);
}

void check_http_flag(const std::string& text) {
  if (text != "off" && !http_is_built()) throw Error(http_is_missing);
  check_listen_flag(text);
}

// Returns how many connections leave enough descriptors for saves and the game's own files.
std::size_t raise_descriptor_limit(std::size_t rooms) {
  const rlim_t reserved = 64 + (4 * rooms);
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return limit.rlim_cur - std::min(reserved, limit.rlim_cur / 2);
}

Agones::Activity activity_of(Host& host, const ServerOptions& options) {
  const StatusSource::Health health = host.status().health();
  const bool has_an_end = options.rooms.limit == 0 && options.room.last_tick;
  return {.ticking = health != StatusSource::Health::stalled,
          .entries = host.counters().entries,
          .busy = host.counters().clients > 0 ||
                  (has_an_end && health == StatusSource::Health::running)};
}

}  // namespace

void add_listening_flags(Command& command, ServerOptions& options) {
  command.text("--listen", options.listen, "Where TCP clients connect; port 0 picks a free one")
      .type("HOST:PORT|off")
      .show_default()
      .check(check_listen_flag);
  command.toggle("--quic", options.quic,
                 "Also listen on UDP at that port, for udp://, quic:// and WebTransport");
  options.http = http_is_built() ? "127.0.0.1:7778" : "off";
  command.text("--http", options.http, "The viewer, WebSocket clients, /healthz and /metrics")
      .type("HOST:PORT|off")
      .show_default()
      .check(check_http_flag);
  command
      .list("--allow-host", options.allowed_hosts,
            "A name of this server, besides localhost and IP addresses; * is any")
      .type("NAME")
      .comma_separated()
      .check(canonical_host);
  command
      .list("--allow-origin", options.allowed_origins,
            "Another site whose pages may connect; * is any")
      .type("URL")
      .comma_separated()
      .check(canonical_origin);
  command
      .text("--path-prefix", options.path_prefix,
            "The path under which a proxy shows the HTTP port")
      .type("PATH")
      .check(canonical_prefix);
  command
      .list("--trust-proxy", options.trusted_proxies,
            "A proxy whose X-Forwarded-For or PROXY header gives a client's address")
      .type("ADDRESS[/BITS]")
      .comma_separated()
      .check([](const std::string& text) { std::ignore = TrustedProxies({text}); });
  command.text("--page", options.page_folder, "Serve this folder's files under /play/")
      .type("FOLDER")
      .not_empty("the folder's name");
  command.seconds("--stall-time", options.stall_time,
                  "/healthz fails once no tick has been able to run for this long", 0.5, 1e6);
  command.whole(
      "--threads", options.room.threads,
      "How many threads share the work; by default it follows the cores and any CPU quota", 1,
      Workers::most_threads);
  add_security_flags(command, options);
}

Flag add_lag_flag(Command& command, std::chrono::duration<double>& lag) {
  return command.seconds(
      "--max-lag", lag,
      "Send fewer ticks to a client that would fall further behind; 0 sends every tick", 0,
      longest_lag_limit.count());
}

void add_agones_flags(Command& command, AgonesOptions& agones) {
  if (!agones.wanted) {
    command.toggle("--agones", agones.wanted,
                   "Talk to the Agones sidecar, in a pod that has no game besides this");
  }
  command.seconds("--agones-idle-time", agones.idle_time,
                  "Shut an allocated pod down once it has had no client for this long; 0 is never",
                  0, 1e9);
}

void serve(ServerOptions options, const AgonesOptions& pod, const Logger& log, RoomMaker make_room,
           const Simulation* simulation, std::function<void()> after_tick) try {
  if (options.http == "off" && !options.page_folder.empty()) {
    throw UsageError("--page cannot be served with --http off");
  }
  // Not for an embedded Server, whose set-up may hand each room to the program around it.
  if (simulation != nullptr && options.rooms.limit > 0)
    check_room_settings(*simulation, options.room);
  // A closed log pipe or a limit on file size is an error to report, not a reason to die unsaved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  options.limits.connections =
      std::min(options.limits.connections, raise_descriptor_limit(options.rooms.limit));

  Host host{options, log, std::move(make_room), simulation};
  Agones agones{pod.wanted ? agones_port(log) : std::nullopt, pod,
                [&] { return activity_of(host, options); }, [&host] { host.stop(); }, log};
  const auto stop = [&] {
    host.stop();
    agones.stop();
  };
  std::function<void()> reload;
  if (host.can_reload()) reload = [&host] { host.reload(); };
  const ProcessSignals signals{log, stop, reload};
  if (options.rooms.limit == 0) host.router().open(options.room);
  host.run(std::move(after_tick), [&] {
    const Listener& listener = host.listener();
    if (listener.address()) std::cout << "listening on " << listener.address()->url() << '\n';
    if (listener.http_address()) std::cout << "listening on " << listener.http_url() << '\n';
    if (const auto quic = listener.quic_address()) {
      std::cout << "listening on " << quic->url() << '\n';
    }
    std::cout << std::flush;
    agones.ready();
  });
  agones.shutdown();
} catch (const OptionError& error) {
  throw UsageError(error.what());
}

}  // namespace tickwire::detail
