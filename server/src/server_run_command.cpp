#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include <CLI/CLI.hpp>
#include <iomanip>
#include <mutex>
#include <sstream>

#include "progress.hpp"
#include "room_feed.hpp"
#include "security_flags.hpp"
#include "server_commands.hpp"
#include "serving.hpp"
#include "settings.hpp"

namespace tickwire::detail {
namespace {

struct RunArguments {
  std::string simulation;
  std::vector<std::string> settings;
  ServerOptions options;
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
void read_settings(const ServerProgram& program, RunArguments& arguments) {
  const char* variable = std::getenv("TICKWIRE_SET");
  std::istringstream words{variable == nullptr ? "" : variable};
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
  read_settings(program, arguments);
  const Simulation& simulation = program.simulation(arguments.simulation);
  const RoomOptions& options = arguments.options.room;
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
      room = &static_cast<RoomFeed&>(*feed).room();
      return feed;
    };
  }
  serve(arguments.options, log, std::move(make_room), &simulation, std::move(after_tick));
  return exit_done;
}

void add_pool_flags(CLI::App& run, RoomPoolOptions& pool) {
  CLI::Option* rooms =
      run.add_option("--rooms", pool.limit,
                     "Host up to N rooms, each opened by its first client; {room} in the name of a "
                     "file stands for its room")
          ->type_name("N")
          ->transform(whole_number(1, 1'000'000));
  add_seconds_option(run, "--room-idle-time", pool.idle_time,
                     "Close a room that has had no client for this long")
      ->needs(rooms);
  run.add_option("--threads", pool.threads, "How many rooms can tick at the same time")
      ->type_name("N")
      ->transform(whole_number(1, 1024))
      ->needs(rooms);
}

void add_tick_flags(CLI::App& run, RoomOptions& room) {
  run.add_option("--room", room.name, "The room's name; among many, that of the default one")
      ->type_name("NAME")
      ->capture_default_str();
  run.add_option("--tick-rate", room.tick_rate, "Ticks a second")
      ->type_name("HZ")
      ->capture_default_str()
      ->check(real_number(0.001, 100'000));
  run.add_option_function<std::string>(
         "--seed",
         [&room](const std::string& text) {
           room.seed = text == "random" ? std::nullopt : std::optional(std::stoull(text));
         },
         "Seeds the room's random generator; random is for draws that nobody may foresee")
      ->type_name("N|random")
      ->default_str(room.seed ? std::to_string(*room.seed) : "random")
      ->check([](const std::string& text) {
        const std::string problem = text == "random" ? "" : whole_number()(text);
        return problem.empty() ? problem : problem + ", or random";
      });
  run.add_option_function<std::uint64_t>(
         "--ticks", [&room](std::uint64_t tick) { room.last_tick = tick; },
         "Stop after tick N; the starting state is tick 0")
      ->type_name("N")
      ->transform(whole_number());
  run.add_flag("--fast", room.fast, "Tick as fast as the recorder and the clients can take it");
  run.add_flag("--lockstep", room.lockstep, "Hold each tick until every client has answered");
  run.add_option("--wait-for", room.wait_for, "Hold at the starting tick until N clients are in")
      ->type_name("N")
      ->transform(whole_number());
}

void add_file_flags(CLI::App& run, RoomOptions& room) {
  // An unset shell variable must not pass for a wish to keep nothing.
  const auto add_file = [&run](const char* flag, std::string& file, const char* help) {
    run.add_option(flag, file, help)->type_name("FILE")->check(file_name());
  };
  add_file("--scene", room.scene, "Start from this state in JSON, not from the simulation's own");
  add_file("--record", room.record, "Record the room; a resumed one takes the next numbered name");
  run.add_flag("--overwrite", room.overwrite, "Let --record replace an existing file");
  add_file("--save", room.save, "Save at intervals and on exit; resume if the file exists");
  run.add_option_function<double>(
         "--save-interval",
         [&room](double seconds) { room.save_interval = std::chrono::duration<double>(seconds); },
         "Game time between saves")
      ->type_name("SECONDS")
      ->default_str(fmt::format("{:g}", room.save_interval.count()))
      ->check(real_number(0.001, 1e9));
  run.add_option_function<std::size_t>(
         "--load-memory-limit",
         [&room](std::size_t mebibytes) { room.load_memory_limit = mebibytes << 20U; },
         "Refuse a scene or a save that needs more memory than this")
      ->type_name("MIB")
      ->default_str(std::to_string(room.load_memory_limit >> 20U))
      ->transform(whole_number(1, SIZE_MAX >> 20U));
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
  CLI::App& run = line.command(
      "run", "Host a simulation",
      {start, start + " --listen 0.0.0.0:7777 --save world.save",
       start + " --rooms 200 --record 'rooms/{room}/match.tickwire'",
       start + " --listen off --http off --fast --ticks 600 --record match.tickwire"},
      [&line, &program, arguments] { return run_simulation(program, *arguments, line.logger()); });

  run.add_option("SIMULATION", arguments->simulation, list_simulations(program))->type_name("");
  add_listening_flags(run, arguments->options);
  add_tick_flags(run, arguments->options.room);
  add_pool_flags(run, arguments->options.rooms);
  add_file_flags(run, arguments->options.room);
  add_player_limit_flags(run, arguments->options.room);
  run.add_option("--publish", arguments->options.room.publish,
                 "Publish what spectators see to NATS JetStream, for relays")
      ->type_name("NATS_URL")
      ->check([](const std::string& url) {
        return std::string(url.empty() ? "the URL is empty" : "");
      });
  add_flag_variables(run);
  run.add_option("--set", arguments->settings,
                 "Settings that the simulation declares (Env:TICKWIRE_SET, separated by spaces)")
      ->type_name("NAME=VALUE");
}

}  // namespace tickwire::detail
