#include <spdlog/logger.h>

#include <array>

#include "cli/printable.hpp"
#include "cli/progress.hpp"
#include "client/flags/client_flags.hpp"
#include "output/part_text.hpp"
#include "output/recording_report.hpp"
#include "output/standard_output.hpp"
#include "platform/utf8_path.hpp"
#include "recording/playback/input_json.hpp"
#include "recording/playback/tick_difference.hpp"
#include "replication/state/state_difference.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {
namespace {

class DiffSide {
 public:
  DiffSide(const std::string& file, MemoryLimit limit, const Logger& log)
      : playback(path_from_utf8(file), {}, limit), report(playback, log) {
    playback.range();
  }

  void step() {
    has_tick = playback.step();
    has_tick ? report.note_damage() : report.note_end();
  }
  const std::string& name() const { return playback.file().name(); }
  /// Those of its last few `ticks`.
  std::vector<std::string> events(std::uint32_t ticks) const {
    const auto& all = playback.changes().events;
    const auto first =
        std::ranges::find_if(all, [&](const auto& event) { return event.age < ticks; });
    return events_json(playback.file().schema(), {first, all.end()});
  }
  std::vector<std::string> inputs() const {
    std::vector<std::string> texts;
    for (const v1::Input& input : playback.inputs().inputs()) {
      texts.push_back(input_json(input, playback.file(), playback.players()));
    }
    return texts;
  }

  Playback playback;
  RecordingReport report;
  bool has_tick = false;
};

class RecordingDiff {
 public:
  RecordingDiff(const std::string& left, const std::string& right, MemoryLimit limit,
                const Logger& log)
      : left_(left, limit, log),
        right_(right, limit, log),
        same_types_(same_types(left_.playback.file().schema(), right_.playback.file().schema())),
        comparer_(left_.playback.file().schema(), left, right_.playback.file().schema(), right) {}

  int run() {
    std::vector<std::string> lines = compare();
    if (lines.empty() && shared_ > 0) {
      lines.push_back(fmt::format("the state and the events are the same in {}{}",
                                  count_text(shared_, "tick", "ticks"),
                                  first_gap_ ? " that both have" : ""));
    } else {
      differs_ = true;
    }
    for (const auto& remark : {first_inputs_, first_gap_}) {
      if (remark) lines.push_back(*remark);
    }
    for (const std::string& line : lines) write_output(printable(line) + '\n');
    if (differs_ || first_inputs_ || first_gap_) return exit_failed;
    return std::max(left_.report.exit_status(), right_.report.exit_status());
  }

 private:
  // The differences of the first tick that has any.
  std::vector<std::string> compare() {
    Progress progress{"comparing", left_.playback.file().size()};
    left_.step();
    right_.step();
    while (left_.has_tick && right_.has_tick) {
      progress.update(left_.playback.file().position());
      const std::uint64_t tick = left_.playback.tick();
      if (tick != right_.playback.tick()) {
        DiffSide& behind = tick < right_.playback.tick() ? left_ : right_;
        note_gap(behind);
        behind.step();
        continue;
      }
      std::vector<std::string> lines = compare_tick();
      for (std::string& line : lines) line.insert(0, fmt::format("tick {}: ", tick));
      if (!lines.empty()) return lines;
      ++shared_;
      left_.step();
      right_.step();
    }
    if (left_.has_tick || right_.has_tick) note_gap(left_.has_tick ? left_ : right_);
    return {};
  }

  void note_gap(const DiffSide& side) {
    if (first_gap_) return;
    first_gap_ =
        fmt::format("tick {} is the first that is only in {}", side.playback.tick(), side.name());
  }

  std::vector<std::string> compare_tick() {
    // A client records no inputs but its own.
    if (!first_inputs_ && !left_.playback.file().made_by_client() &&
        !right_.playback.file().made_by_client()) {
      first_inputs_ = list_difference(
          fmt::format("the inputs first differ at tick {}: input", left_.playback.tick()),
          left_.inputs(), left_.name(), right_.inputs(), right_.name());
    }
    std::vector<std::string> lines = compare_states();
    const std::uint32_t ticks =
        std::min(left_.playback.changes().stride, right_.playback.changes().stride);
    if (auto line = list_difference("event", left_.events(ticks), left_.name(),
                                    right_.events(ticks), right_.name())) {
      lines.push_back(std::move(*line));
    }
    return lines;
  }

  std::vector<std::string> compare_states() {
    const Playback& left = left_.playback;
    const Playback& right = right_.playback;
    if (same_types_ && same_contents(left.state().groups(), right.state().groups())) return {};
    return comparer_.differences(left.state(), right.state(), listed_differences);
  }

  DiffSide left_;
  DiffSide right_;
  bool same_types_;
  StateComparer comparer_;
  bool differs_ = false;
  std::uint64_t shared_ = 0;
  std::optional<std::string> first_gap_;
  std::optional<std::string> first_inputs_;
};

}  // namespace

void add_diff_subcommand(CommandLine& program) {
  const auto files = std::make_shared<std::array<std::string, 2>>();
  const auto limit = std::make_shared<std::size_t>(default_memory_limit);
  Command command = program.command(
      "diff", "Names the first tick, entity and field at which two recordings differ",
      {"tickwire-client diff before.tickwire after.tickwire"},
      until_output_closes([files, limit, &program] {
        return RecordingDiff(files->front(), files->back(), MemoryLimit(*limit), program.logger())
            .run();
      }));
  command.text("FILE", files->front(), "A recording").required();
  command.text("OTHER", files->back(), "Another").required();
  add_memory_limit_flag(command, *limit);
}

}  // namespace tickwire::detail
