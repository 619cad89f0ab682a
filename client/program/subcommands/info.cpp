#include "client/flags/client_flags.hpp"
#include "info/recording_info.hpp"
#include "info/save_info.hpp"
#include "output/standard_output.hpp"
#include "platform/utf8_path.hpp"
#include "recording/save/save_slot.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {
namespace {

struct InfoFlags {
  std::string file;
  bool json = false;
  std::size_t memory_limit = default_memory_limit;
};

}  // namespace

void add_info_subcommand(CommandLine& program) {
  const auto flags = std::make_shared<InfoFlags>();
  Command command = program.command(
      "info", "Checks a whole recording or save, and reports its ticks, players, bytes and damage",
      {"tickwire-client info match.tickwire", "tickwire-client info world.save --json"},
      until_output_closes([flags] {
        const std::filesystem::path path = path_from_utf8(flags->file);
        const auto print = is_save(path) ? print_save_info : print_recording_info;
        return print(path, MemoryLimit(flags->memory_limit), flags->json);
      }));
  command.text("FILE", flags->file, "A recording or a save").required();
  command.toggle("--json", flags->json, "Print one JSON object");
  add_memory_limit_flag(command, flags->memory_limit);
}

}  // namespace tickwire::detail
