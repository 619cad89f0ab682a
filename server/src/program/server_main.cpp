#include <algorithm>
#include <filesystem>
#include <string_view>
#include <utility>

#include "program/server_commands.hpp"
#include "tickwire/server.hpp"

namespace tickwire {
namespace detail {

bool ServerProgram::offers(const std::string& game) const {
  return std::ranges::any_of(simulations,
                             [&](const Simulation& each) { return each.schema.game() == game; });
}

const Simulation& ServerProgram::simulation(const std::string& game) const {
  std::string known;
  for (const Simulation& each : simulations) {
    if (each.schema.game() == game || (game.empty() && simulations.size() == 1)) return each;
    known.append(known.empty() ? "" : ", ").append(each.schema.game());
  }
  if (game.empty()) throw UsageError("name a simulation: " + known);
  throw UsageError("unknown simulation \"" + game + "\" (known: " + known + ")");
}

namespace {

bool leaves_out_the_command(const std::vector<const char*>& arguments) {
  if (arguments.size() == 1) return true;
  const std::string_view first = arguments[1];
  return first.starts_with("--") && first != "--help" && first != "--version" &&
         !first.starts_with("--log-");
}

std::string describe_program(const ServerProgram& program) {
  if (program.simulations.size() != 1) return "Hosts Tickwire simulations.";
  return "Hosts " + std::string(program.simulations.front().schema.game()) + " with Tickwire.";
}

}  // namespace
}  // namespace detail

int server_main(int argc, const char* const* argv, const std::vector<Simulation>& simulations,
                const RoomOptions& defaults) {
  std::vector<const char*> arguments(argv, argv + argc);
  if (arguments.empty()) arguments.push_back("server");
  const detail::ServerProgram program{std::filesystem::path(arguments[0]).filename().string(),
                                      simulations, defaults};
  if (simulations.size() == 1 && detail::leaves_out_the_command(arguments)) {
    arguments.insert(arguments.begin() + 1, "run");
  }

  std::string example = program.name + " run";
  if (simulations.size() > 1) example.append(" ").append(simulations.front().schema.game());
  detail::CommandLine line{
      program.name, detail::describe_program(program), {example, program.name + " run --help"}};
  detail::add_run_command(line, program);
  detail::add_replay_command(line, program);
  detail::add_relay_command(line, program);
  detail::add_verify_command(line, program);
  detail::add_token_command(line, program);
  return line.run(static_cast<int>(arguments.size()), arguments.data());
}

int server_main(int argc, const char* const* argv, const Simulation& simulation,
                const RoomOptions& defaults) {
  return server_main(argc, argv, std::vector{simulation}, defaults);
}

int server_main(int argc, const char* const* argv, const Schema& schema,
                std::function<void(Room&)> set_up, const RoomOptions& defaults) {
  return server_main(argc, argv, Simulation{schema, std::move(set_up)}, defaults);
}

}  // namespace tickwire
