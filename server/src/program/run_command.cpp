#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include <iomanip>
#include <mutex>
#include <sstream>

#include "cli/progress.hpp"
#include "program/security_flags.hpp"
#include "program/server_commands.hpp"
#include "program/serving.hpp"
#include "server/live/live_room.hpp"

namespace tickwire::detail {
namespace {

struct RunArguments {
  std::string simulation;
  std::vector<std::string> settings;
  ServerOptions options;
  AgonesOptions agones{.wanted = true};
  std::optional<Flag> lag_flag;
};

// A progress line that makes way for each line of the log.
class TickProgress final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit TickProgress(std::uint64_t last_tick) : progress_("ticks", last_tick) {}

  void update(std::uint64_t tick) {
    const std::scoped_lock lock{mutex_};
    progress_.update(tick);
  }

 private:
  void sink_it_(const spdlog::details::log_msg&) override { progress_.clear(); }
  void flush_() override {}

  Progress progress_;
};

void add_setting(const std::string& word, RoomOptions& room) {
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw UsageError("--set: \"" + word + "\" is not NAME=VALUE");
  }
  room.settings[word.substr(0, equals)] = word.substr(equals + 1);
}

// The variable is read here so that a flag overrides only the settings that it names.
void read_settings(const ServerProgram& program, RunArguments& arguments, const Logger& log) {
  std::istringstream words{read_variable("TICKWIRE_SET", log)};
  for (std::string word; words >> std::quoted(word);) add_setting(word, arguments.options.room);
  for (const std::string& word : arguments.settings) {
    // --set takes every word up to the next flag, and so may have taken the simulation's name.
    if (arguments.simulation.empty() && program.offers(word)) {
      arguments.simulation = word;
    } else {
      add_setting(word, arguments.options.room);
    }
  }
}

int run_simulation(const ServerProgram& program, RunArguments& arguments,
                   const Logger& shared_log) {
  Logger log = shared_log->clone(shared_log->name());
  read_settings(program, arguments, log);
  const Simulation& simulation = program.simulation(arguments.simulation);
  RoomOptions& options = arguments.options.room;
  if (simulation.lag && !arguments.lag_flag.value().given()) options.limits.lag = *simulation.lag;
  if (arguments.options.listen == "off" && arguments.options.http == "off" &&
      options.wait_for > 0) {
    throw UsageError("--wait-for would wait for ever, with both --listen and --http off");
  }

  // The program outlasts its rooms.
  RoomMaker make_room = live_rooms({std::shared_ptr<void>(), &simulation}, log);
  const Room* room = nullptr;
  std::function<void()> after_tick;
  if (options.fast && arguments.options.rooms.limit == 0 && is_terminal(stderr)) {
    const auto progress = std::make_shared<TickProgress>(options.last_tick.value_or(0));
    log->sinks().insert(log->sinks().begin(), progress);
    after_tick = [progress, &room] { progress->update(room->tick()); };
    make_room = [&room, make = std::move(make_room)](const auto&... wanted) {
      auto feed = make(wanted...);
      room = &static_cast<LiveRoom&>(*feed).room();
      return feed;
    };
  }
  serve(arguments.options, arguments.agones, log, std::move(make_room), &simulation,
        std::move(after_tick));
  return exit_done;
}

void add_pool_flags(Command& run, RoomPoolOptions& pool) {
  const Flag rooms =
      run.whole("--rooms", pool.limit,
                "Host up to N rooms, each opened by its first client; {room} in the name of a "
                "file stands for its room",
                1, 1'000'000);
  run.seconds("--room-idle-time", pool.idle_time,
              "Close a room that has had no client for this long", 0.1, 1e9)
      .needs(rooms);
}

void add_tick_flags(Command& run, RoomOptions& room) {
  run.text("--room", room.name, "The room's name; among many, that of the default one")
      .type("NAME")
      .show_default();
  run.real("--tick-rate", room.tick_rate, "Ticks a second", 0.001, 100'000).type("HZ");
  const auto read_seed = [](const std::string& text) -> std::optional<std::uint64_t> {
    try {
      return text == "random" ? std::nullopt : std::optional(parse_whole(text));
    } catch (const Error& error) {
      throw Error(std::string(error.what()) + ", or random");
    }
  };
  run.text(
         "--seed", [&room, read_seed](const std::string& text) { room.seed = read_seed(text); },
         "Seeds the room's random generator; random is for draws that nobody may foresee")
      .type("N|random")
      .show_default(room.seed ? std::to_string(*room.seed) : "random")
      .check(read_seed);
  run.whole("--ticks", room.last_tick, "Stop after tick N; the starting state is tick 0");
  run.toggle("--fast", room.fast, "Tick as fast as the recorder and the clients can take it");
  run.toggle("--lockstep", room.lockstep, "Hold each tick until every client has answered");
  run.whole("--wait-for", room.wait_for, "Hold at the starting tick until N clients are in");
}

void add_file_flags(Command& run, RoomOptions& room) {
  run.file("--scene", room.scene, "Start from this state in JSON, not from the simulation's own");
  run.file("--record", room.record,
           "Record the room; with --save, a name that is taken gets the next number");
  run.toggle("--overwrite", room.overwrite, "Let --record replace an existing file");
  run.file("--save", room.save, "Save at intervals and on exit; resume if the file exists");
  run.seconds("--save-interval", room.save_interval, "Game time between saves", 0.001, 1e9);
  run.mebibytes("--load-memory-limit", room.load_memory_limit,
                "Refuse a scene or a save that needs more memory than this");
}

std::string list_simulations(const ServerProgram& program) {
  std::string list = program.simulations.size() == 1 ? "Optional, since there is only:" : "One of:";
  for (const Simulation& each : program.simulations) {
    list.append("\n").append(each.schema.game());
    if (!each.summary.empty()) list.append(": ").append(each.summary);
  }
  return list;
}

}  // namespace

void add_run_command(CommandLine& line, const ServerProgram& program) {
  std::string start = program.name + " run";
  if (program.simulations.size() > 1)
    start.append(" ").append(program.simulations[0].schema.game());
  const auto arguments = std::make_shared<RunArguments>();
  arguments->options.room = program.defaults;
  Command run = line.command(
      "run", "Host a simulation",
      {start, start + " --listen 0.0.0.0:7777 --save world.save",
       start + " --rooms 200 --record 'rooms/{room}/match.tickwire'",
       start + " --listen off --http off --fast --ticks 600 --record match.tickwire"},
      [&line, &program, arguments] { return run_simulation(program, *arguments, line.logger()); });

  run.text("SIMULATION", arguments->simulation, list_simulations(program)).type("");
  add_listening_flags(run, arguments->options);
  add_tick_flags(run, arguments->options.room);
  arguments->lag_flag = add_lag_flag(run, arguments->options.room.limits.lag);
  add_pool_flags(run, arguments->options.rooms);
  add_file_flags(run, arguments->options.room);
  add_player_limit_flags(run, arguments->options.room);
  run.text("--publish", arguments->options.room.publish,
           "Publish what spectators see to NATS JetStream, for relays")
      .type("NATS_URL")
      .not_empty("the URL");
  run.whole("--publish-format", arguments->options.room.publish_format,
            "2 takes fewer bytes than 1, but a relay of version 1.0 cannot read it", 1, 2);
  run.mebibytes("--publish-limit", arguments->options.room.publish_limit,
                "What NATS keeps of all rooms together")
      .show_default("up to 1024");
  add_agones_flags(run, arguments->agones);
  run.add_variables();
  run.list("--set", arguments->settings,
           "Settings that the simulation declares (Env:TICKWIRE_SET, separated by spaces)")
      .type("NAME=VALUE");
}

}  // namespace tickwire::detail
