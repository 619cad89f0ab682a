#include <spdlog/logger.h>

#include "cli/progress.hpp"
#include "client/flags/client_flags.hpp"
#include "output/recording_report.hpp"
#include "output/replaced_state.hpp"
#include "output/standard_output.hpp"
#include "output/tick_printer.hpp"
#include "platform/utf8_path.hpp"
#include "recording/playback/input_json.hpp"
#include "replication/state/entity_names.hpp"
#include "schema/json/json_text.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {
namespace {

struct ReplayFlags {
  std::string file;
  bool json = false;
  bool all = false;
  std::optional<std::uint64_t> from;
  std::uint64_t to = std::numeric_limits<std::uint64_t>::max();
  EntityId entity;
  bool inputs = false;
  std::string player;
  std::size_t memory_limit = default_memory_limit;
};

// An id as JSON has it, or as the viewer does: `#7.1` is index 7 in generation 1.
EntityId parse_entity(const std::string& text) try {
  if (text == "global") return EntityId::global();
  const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
  const std::size_t dot = digits.find('.');
  if (dot == std::string::npos) return EntityId(parse_whole(digits, 1));
  return {
      static_cast<std::uint32_t>(parse_whole(digits.substr(0, dot), 1, UINT32_MAX)),
      static_cast<std::uint32_t>(parse_whole(digits.substr(dot + 1), 0, EntityId::max_generation))};
} catch (const Error&) {
  throw Error(quote(text) + " is not an entity's id, such as 7, #7.1 or global");
}

class ReplayPrinter {
 public:
  ReplayPrinter(const ReplayFlags& flags, const Logger& log)
      : flags_(flags),
        log_(log),
        playback_(path_from_utf8(flags.file), flags.player, MemoryLimit(flags.memory_limit)),
        report_(playback_, log),
        only_(flags.entity),
        printer_(flags.json ? json_tick_printer(only_) : text_tick_printer(flags.all, only_)) {}

  int run() {
    begin();
    const bool at_end = print_ticks();
    if (playback_.tick() <= flags_.to) printer_->finish(playback_.state());
    if (at_end) end();
    if (only_ && !seen_) log_->warn("none of these ticks has entity {}", only_.value());
    return report_.exit_status();
  }

 private:
  void begin() {
    const RecordingFile& file = playback_.file();
    const auto [first, last] = playback_.range();
    if (flags_.from) {
      playback_.seek(*flags_.from);
      // Played only to be told why not.
      if (playback_.tick() < *flags_.from && playback_.tick() == last) {
        report_.seek_exactly(*flags_.from);
      }
    } else if (flags_.to < first) {
      report_.seek_exactly(flags_.to);
    } else if (!playback_.step()) {
      playback_.seek(first);
    }
    if (flags_.from && playback_.tick() < *flags_.from) skip_gap();
    const auto player = playback_.players().find(playback_.player());
    printer_->say(fmt::format(
        "{} from {}, {} ticks a second, as {}", file.schema().game(), file.name(),
        playback_.tick_rate(),
        player == playback_.players().end() ? "a spectator" : "the player " + player->second.name));
  }

  // The first line is the whole state, so the tick after the gap is reached by a fresh playback.
  void skip_gap() {
    if (!playback_.step()) report_.seek_exactly(*flags_.from);
    report_.note_damage();
    const std::uint64_t next = playback_.tick();
    playback_ =
        Playback(path_from_utf8(flags_.file), flags_.player, MemoryLimit(flags_.memory_limit));
    playback_.seek(next);
  }

  // Returns whether it came to the end of the file.
  bool print_ticks() {
    // On a terminal the ticks themselves show progress.
    Progress progress{"replaying", playback_.file().size()};
    const bool shows_progress = !is_terminal(stdout);
    do {
      report_.note_damage();
      if (playback_.tick() > flags_.to) return false;
      print_tick();
      if (playback_.tick() == flags_.to) return false;
      if (shows_progress) progress.update(playback_.file().position());
    } while (playback_.step());
    return true;
  }

  void print_tick() {
    const Move& move = playback_.move();
    printer_->set_tick_rate(playback_.tick_rate());
    TickRemarks remarks = remarks_on_inputs();
    if (move.missed_from) remarks.add_skip(*move.missed_from);
    if (move.rolled_back_from) {
      const auto& lost = playback_.recorded().history.lost_commands();
      remarks.add_rollback(*move.rolled_back_from, {lost.begin(), lost.end()});
    }
    seen_ = seen_ || playback_.state().contains(only_);
    if (!move.previous && !only_) {
      return printer_->print(playback_.state(), playback_.changes(), remarks);
    }
    ChangeLog shown = playback_.changes();
    if (move.previous) log_state_difference(move.previous->state(), playback_.state(), shown);
    if (only_) drop_others_events(shown);
    printer_->print(playback_.state(), shown, remarks);
  }

  void drop_others_events(ChangeLog& log) {
    const WireState& state = playback_.state();
    names_.follow(state, log);
    std::erase_if(log.events, [&](const ChangeLog::Event& event) {
      return !Mentions::in(state.schema(), event.type, event.value)
                  .include(only_, names_.of(only_));
    });
  }

  TickRemarks remarks_on_inputs() const {
    TickRemarks remarks;
    if (!flags_.inputs) return remarks;
    for (const v1::Input& input : playback_.inputs().inputs()) {
      if (flags_.json) {
        remarks.members += remarks.members.empty() ? R"(, "inputs": [)" : ", ";
        remarks.members += input_json(input, playback_.file(), playback_.players());
      } else {
        remarks.lines.push_back(input_text(input, playback_.file(), playback_.players()));
      }
    }
    if (!remarks.members.empty()) remarks.members += ']';
    return remarks;
  }

  void end() {
    const auto& ending = playback_.file().ending();
    const bool failed = ending && ending->close.code() == v1::Close::CODE_FAILED;
    // Inputs that no tick shows: those of a tick that threw, or a player's last.
    const TickRemarks last = remarks_on_inputs();
    const std::uint64_t tick = playback_.inputs().tick();
    for (const std::string& line : last.lines) {
      printer_->say(fmt::format("tick {:<6} * {}", tick, line));
    }
    if (!last.members.empty()) {
      std::string line = R"({"tick": )";
      append_json_number(tick, line);
      line += last.members;
      if (failed && ending->inputs.tick() == tick) {
        append_json_string(ending->close.reason(), line += R"(, "failed": )");
      }
      write_output(line + "}\n");
    }
    report_.note_end();
    if (ending) printer_->say(ending_text(ending->close));
    if (failed && flags_.json) log_->warn("{}", ending_text(ending->close));
  }

  const ReplayFlags& flags_;
  Logger log_;
  Playback playback_;
  RecordingReport report_;
  EntityId only_;
  EntityNames names_{playback_.file().schema()};
  std::unique_ptr<TickPrinter> printer_;
  bool seen_ = false;
};

}  // namespace

void add_replay_subcommand(CommandLine& program) {
  const auto flags = std::make_shared<ReplayFlags>();
  Command command = program.command(
      "replay", "Plays a recording through a mirror, as fast as it can",
      {"tickwire-client replay match.tickwire",
       "tickwire-client replay match.tickwire --json --from 600 --to 660 --entity 5",
       "tickwire-client replay match.tickwire --as ann --inputs"},
      until_output_closes([flags, &program] {
        if (flags->from > flags->to) throw UsageError("--from is later than --to");
        return ReplayPrinter(*flags, program.logger()).run();
      }));
  command.text("FILE", flags->file, "A recording").required();
  command.toggle("--json", flags->json, "Print one line of JSON a tick");
  command.toggle("--all", flags->all, "Leave nothing out of the lines for a person");
  command.whole("--from", flags->from, "Begin with the whole state at this tick").type("TICK");
  command.whole("--to", flags->to, "Stop after this tick").type("TICK");
  command
      .text(
          "--entity", [flags](const std::string& text) { flags->entity = parse_entity(text); },
          "Show only this entity, with its every change and the events that name it")
      .check([](const std::string& text) { parse_entity(text); })
      .type("ID");
  command.toggle("--inputs", flags->inputs, "Also show joins and commands, with their outcomes");
  command.text("--as", flags->player, "Show what this player saw; give its name or its number")
      .not_empty()
      .type("PLAYER");
  add_memory_limit_flag(command, flags->memory_limit);
}

}  // namespace tickwire::detail
