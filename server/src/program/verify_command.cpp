#include <iostream>

#include "cli/progress.hpp"
#include "program/server_commands.hpp"
#include "recording/file/recording_file.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/verify.hpp"

namespace tickwire::detail {
namespace {

int verify_file(const ServerProgram& program, const std::string& path, VerifyOptions options) {
  RecordingFile file(path);
  const std::string& game = file.schema().game();
  if (!program.offers(game)) {
    throw Error(path + ": is a recording of the game " + quote(game) + ", which " + program.name +
                " does not have; verify it with that game's own server");
  }
  const std::uint64_t first = file.summary().first_tick;
  Progress progress{"verifying", options.to.value_or(file.summary().last_tick) - first};
  options.on_tick = [&](const Room& room) { progress.update(room.tick() - first); };
  const Verification result = verify(program.simulation(game), path, options);
  progress.clear();
  std::cout << result;
  return result ? exit_done : exit_failed;
}

}  // namespace

void add_verify_command(CommandLine& line, const ServerProgram& program) {
  const auto file = std::make_shared<std::string>();
  const auto options = std::make_shared<VerifyOptions>();
  const std::string start = program.name + " verify match.tickwire";
  Command command = line.command(
      "verify", "Run a recorded game again from its inputs, and name the first difference",
      {start, start + " --to 1234 --save before-the-bug.save"},
      [&program, file, options] { return verify_file(program, *file, *options); });
  command.text("FILE", *file, "A server's recording").type("").required();
  command.whole("--to", options->to, "Stop after this tick").type("TICK");
  const Flag save =
      command.file("--save", options->save, "Save the room where it stops, for run --save");
  command.toggle("--overwrite", options->overwrite, "Let --save replace an existing file")
      .needs(save);
  command.whole("--threads", options->threads,
                "How many threads share a tick; by default, one for each core", 1, 1024);
}

}  // namespace tickwire::detail
