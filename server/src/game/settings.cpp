#include "game/settings.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "platform/read_real.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

std::string_view without_plus(std::string_view text) {
  return text.substr(text.starts_with('+') ? 1 : 0);
}

std::optional<std::int64_t> read_whole_setting(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

[[noreturn]] void refuse_setting(std::string_view name, std::string_view value,
                                 std::string_view wanted) {
  throw OptionError(fmt::format("setting {}: {} is not {}", quote(name), quote(value), wanted));
}

}  // namespace

std::string Settings::text(std::string_view name, std::string_view fallback,
                           std::initializer_list<std::string_view> choices) {
  const std::string key(name);
  if (!declared_.contains(key)) {
    if (sealed_) throw Error("setting " + quote(name) + " must be declared in the set-up function");
    declared_[key] = given_.contains(key)   ? given_[key]
                     : saved_.contains(key) ? saved_[key]
                                            : std::string(fallback);
  }
  const std::string& value = declared_[key];
  if (!std::empty(choices) && std::ranges::find(choices, value) == choices.end()) {
    refuse_setting(name, value, fmt::format("one of {}", fmt::join(choices, ", ")));
  }
  return value;
}

std::int64_t Settings::integer(std::string_view name, std::int64_t fallback, std::int64_t low,
                               std::int64_t high) {
  const std::string given = text(name, std::to_string(fallback), {});
  auto value = read_whole_setting(without_plus(given));
  // People also write 50.0 and 1e6.
  const double real = read_real(without_plus(given)).value_or(0.5);
  if (!value && real == std::trunc(real) && std::abs(real) <= 0x1p53) {
    value = static_cast<std::int64_t>(real);
  }
  if (!value || *value < low || *value > high) {
    refuse_setting(name, given, fmt::format("a whole number from {} to {}", low, high));
  }
  return *value;
}

double Settings::real(std::string_view name, double fallback, double low, double high) {
  const std::string given = text(name, fmt::format("{}", fallback), {});
  const auto value = read_real(without_plus(given));
  if (!value) refuse_setting(name, given, "a number");
  if (*value < low || *value > high) {
    refuse_setting(name, given, fmt::format("a number from {} to {}", low, high));
  }
  return *value;
}

bool Settings::flag(std::string_view name, bool fallback) {
  const std::string given = text(name, fallback ? "true" : "false", {});
  if (given == "true" || given == "on" || given == "yes" || given == "1") return true;
  if (given == "false" || given == "off" || given == "no" || given == "0") return false;
  refuse_setting(name, given, "true or false");
}

void Settings::seal() {
  sealed_ = true;
  for (const auto& [name, value] : given_) {
    if (declared_.contains(name)) continue;
    std::string known;
    for (const auto& declared : declared_) known += (known.empty() ? "" : ", ") + declared.first;
    throw OptionError(fmt::format("unknown setting {} ({})", quote(name),
                                  known.empty() ? "this simulation has none" : "known: " + known));
  }
}

}  // namespace tickwire::detail
