#include "info/info_output.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <vector>

#include "cli/printable.hpp"
#include "output/standard_output.hpp"

namespace tickwire::detail {

InfoJson exact_json(std::uint64_t number) {
  return number > (std::uint64_t{1} << 53U) ? InfoJson(std::to_string(number)) : InfoJson(number);
}

InfoJson settings_json(const RecordedSettings& settings) {
  InfoJson object = InfoJson::object();
  for (const auto& each : settings) object[each.name()] = each.value();
  return object;
}

void print_info_object(const InfoJson& info) {
  write_output(info.dump(-1, ' ', true, InfoJson::error_handler_t::replace) + '\n');
}

std::string seed_and_settings_text(std::uint64_t seed, const RecordedSettings& settings) {
  std::string text = fmt::format("seed {}", seed);
  for (const auto& each : settings) text += fmt::format(", {}={}", each.name(), each.value());
  return text;
}

void print_info_row(std::string_view label, const std::string& text) {
  write_output(printable(fmt::format("{:<10} {}", label, text)) + '\n');
}

void print_game_row(const WireSchema& schema) {
  const std::string& build = schema.build();
  print_info_row("game", schema.game() + (build.empty() ? "" : ", build " + build));
}

void print_byte_shares(const BytesByName& components, const BytesByName& others) {
  std::vector<std::pair<std::uint64_t, std::string>> rows;
  rows.reserve(components.size() + others.size());
  for (const auto& [name, bytes] : components) rows.emplace_back(bytes, name);
  for (const auto& [name, bytes] : others) {
    std::ranges::replace(rows.emplace_back(bytes, "(" + name + ")").second, '_', ' ');
  }
  std::uint64_t total = 0;
  for (const auto& row : rows) total += row.first;
  std::ranges::sort(rows, std::greater{});
  for (const auto& [bytes, name] : rows) {
    if (bytes == 0) break;
    const double share = 100 * static_cast<double>(bytes) / static_cast<double>(total);
    print_info_row("", fmt::format("{:>12} {:>5.1f}%  {}", bytes, share, name));
  }
}

}  // namespace tickwire::detail
