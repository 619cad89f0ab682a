#include "schema/wire/wire_names.hpp"

#include <algorithm>

#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool fits_identifier(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

}  // namespace

void check_printable(std::string_view what, std::string_view text) {
  if (text.size() <= max_name_size) {
    std::string escaped;
    append_json_string(text, escaped);
    if (std::string_view{escaped}.substr(1, escaped.size() - 2) == text) return;
  }
  throw Error(std::string{what} + " " + quote(text) + " must be at most " +
              std::to_string(max_name_size) +
              " bytes of printable text, without quotes or backslashes");
}

void check_name(std::string_view what, std::string_view name) {
  check_printable(what, name);
  if (name.empty() || name.find(':') != std::string_view::npos) {
    throw Error(std::string{what} + " " + quote(name) + " must not be empty or hold a colon");
  }
}

bool answers_to(const WireName& named, std::string_view name) {
  const auto& former = named.former_names;
  return named.name == name || std::find(former.begin(), former.end(), name) != former.end();
}

bool share_a_name(const WireName& a, const WireName& b) {
  return answers_to(b, a.name) || std::ranges::any_of(a.former_names, [&](const std::string& name) {
           return answers_to(b, name);
         });
}

bool is_identifier(std::string_view text) {
  return !text.empty() && text.size() <= max_name_size && !is_digit(text[0]) &&
         std::ranges::all_of(text, fits_identifier);
}

std::string to_identifier(std::string_view text) {
  std::string name = text.empty() || is_digit(text[0]) ? "_" : "";
  // Leaves room for the suffix of claim_name.
  for (const char c : text.substr(0, max_name_size - 16)) name += fits_identifier(c) ? c : '_';
  return name;
}

std::string claim_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  for (int suffix = 2; !taken.insert(name).second; ++suffix) {
    name = wanted + "_" + std::to_string(suffix);
  }
  return name;
}

void throw_unknown(std::string_view what, std::string_view name,
                   std::vector<std::string_view> known) {
  constexpr std::size_t most_listed = 40;
  if (known.size() > most_listed) {
    known.resize(most_listed);
    known.emplace_back("...");
  }
  std::string list;
  for (const std::string_view item : known) list.append(list.empty() ? "" : ", ").append(item);
  throw Error("unknown " + std::string{what} + " " + quote(name) +
              (known.empty() ? " (there are none)" : " (known: " + list + ")"));
}

}  // namespace tickwire::detail
