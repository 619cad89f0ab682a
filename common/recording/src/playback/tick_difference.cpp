#include "recording/playback/tick_difference.hpp"

#include <algorithm>
#include <array>

#include "replication/state/state_json.hpp"

namespace tickwire::detail {

bool same_contents(std::span<const Group* const> left, std::span<const Group* const> right) {
  const auto totals = [](std::span<const Group* const> groups) {
    // By layer.
    std::array<std::pair<std::size_t, std::uint32_t>, 2> sums{};
    for (const Group* group : groups) {
      auto& [entities, checksum] = sums.at(group->id() % 2);
      entities += group->size();
      checksum += group->checksum();
    }
    return sums;
  };
  return totals(left) == totals(right);
}

std::vector<std::string> events_json(const WireSchema& schema,
                                     std::span<const ChangeLog::Event> events) {
  std::vector<std::string> texts;
  for (const auto& [type, value, age] : events) {
    append_value_json(schema, type, value, texts.emplace_back());
  }
  return texts;
}

std::optional<std::string> list_difference(std::string_view item, std::span<const std::string> left,
                                           std::string_view left_name,
                                           std::span<const std::string> right,
                                           std::string_view right_name) {
  const auto [on_left, on_right] = std::ranges::mismatch(left, right);
  if (on_left == left.end() && on_right == right.end()) return std::nullopt;
  std::string line(item);
  line.append(" ").append(std::to_string(on_left - left.begin() + 1)).append(" is ");
  line.append(on_left == left.end() ? "absent" : *on_left).append(" in ").append(left_name);
  line.append(" and ").append(on_right == right.end() ? "absent" : *on_right);
  return line.append(" in ").append(right_name);
}

}  // namespace tickwire::detail
