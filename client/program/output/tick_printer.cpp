#include "output/tick_printer.hpp"

#include <spdlog/fmt/fmt.h>

#include "output/part_text.hpp"

namespace tickwire::detail {

void TickRemarks::add_skip(std::uint64_t missed_from) {
  members += fmt::format(R"(, "missed_from": {})", missed_from);
  lines.push_back(fmt::format("skipped ahead, and missed the events from tick {} on", missed_from));
}

void TickRemarks::add_rollback(std::uint64_t from_tick,
                               const std::vector<std::uint64_t>& lost_commands) {
  members += fmt::format(R"(, "rollback": {{"from": {}, "lost": [{}]}})", from_tick,
                         fmt::join(lost_commands, ", "));
  lines.push_back(fmt::format("the room went back from tick {}, and lost {}", from_tick,
                              count_text(lost_commands.size(), "command", "commands")));
}

}  // namespace tickwire::detail
