#include <spdlog/fmt/fmt.h>

#include "cli/progress.hpp"
#include "client/flags/client_flags.hpp"
#include "client/flags/source.hpp"
#include "input/room_visit.hpp"
#include "output/recording_report.hpp"
#include "output/standard_output.hpp"
#include "platform/utf8_path.hpp"
#include "recording/save/save_slot.hpp"
#include "recording/save/saved_state.hpp"
#include "replication/state/state_json.hpp"
#include "schema/wire/read_file.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {
namespace {

struct StateFlags {
  std::string source;
  std::optional<std::uint64_t> tick;
  std::string player;
  ClientSessionOptions session;
};

void wait_for_tick(RoomVisit& visit, std::uint64_t wanted) {
  const ClientSession& session = visit.session();
  const std::uint64_t first = session.tick();
  if (first > wanted) {
    throw Error(fmt::format("tick {} has passed: the room is at tick {}", wanted, first));
  }
  const std::string awaited = fmt::format("tick {}", wanted);
  Progress progress{"waiting for " + awaited, wanted - first};
  while (session.tick() < wanted) {
    progress.update(session.tick() - first);
    visit.advance(awaited);
  }
  if (session.tick() > wanted) {
    throw Error(fmt::format("this client fell behind, and was skipped past tick {} to tick {}",
                            wanted, session.tick()));
  }
}

void print_live_state(const Address& address, const StateFlags& flags, const Logger& log) {
  RoomVisit visit{address, flags.session};
  visit.advance();
  note_fallback(visit.session(), address, *log);
  if (flags.tick) wait_for_tick(visit, *flags.tick);
  write_state_json(visit.session().wire_state(), visit.session().tick(), write_output);
}

int print_recorded_state(const StateFlags& flags, const Logger& log) {
  Playback playback(path_from_utf8(flags.source), flags.player,
                    MemoryLimit(flags.session.client.memory_limit));
  RecordingReport report(playback, log);
  const std::uint64_t last = playback.range().last;
  if (flags.tick) {
    report.seek_exactly(*flags.tick);
    report.note_damage();
  } else {
    playback.seek(last);
    while (playback.step()) {
    }
    report.note_end();
    if (!playback.sound()) return exit_failed;
  }
  write_state_json(playback.state(), playback.tick(), write_output);
  return report.exit_status();
}

int print_saved_state(const StateFlags& flags) {
  if (!flags.player.empty()) throw UsageError("--as needs a recording, not a save");
  const MemoryLimit limit{flags.session.client.memory_limit};
  const SavedState save{read_file(path_from_utf8(flags.source), limit), flags.source, limit};
  if (flags.tick.value_or(save.tick()) != save.tick()) {
    throw Error(fmt::format("{}: this save holds only tick {}", flags.source, save.tick()));
  }
  write_state_json(save.state(), save.tick(), write_output);
  return exit_done;
}

}  // namespace

void add_state_subcommand(CommandLine& program) {
  const auto flags = std::make_shared<StateFlags>();
  Command command = program.command(
      "state", "Prints the whole state as JSON, which tickwire-server --scene can start from",
      {"tickwire-client state localhost:7777", "tickwire-client state match.tickwire --tick 600"},
      until_output_closes([flags, &program] {
        const std::optional<Address> address = source_address(flags->source);
        if (!address && is_save(path_from_utf8(flags->source))) return print_saved_state(*flags);
        if (!address) return print_recorded_state(*flags, program.logger());
        if (!flags->player.empty()) throw UsageError("--as needs a recording, not a server");
        print_live_state(*address, *flags, program.logger());
        return exit_done;
      }));
  command.text("SOURCE", flags->source, "A server's address, a recording or a save").required();
  command.whole("--tick", flags->tick, "This tick, instead of the latest; a server's is awaited");
  command
      .text("--as", flags->player,
            "What this player of a recording saw; give its name or its number")
      .not_empty()
      .type("PLAYER");
  add_encoding_flag(command, flags->session.client);
  add_timeout_flag(command, flags->session.client);
  add_security_flags(command, flags->session.client);
  add_memory_limit_flag(command, flags->session.client.memory_limit);
}

}  // namespace tickwire::detail
