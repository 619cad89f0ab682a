// The rules for names: which are valid, which match, and how they appear in a .proto file.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

inline constexpr std::size_t max_name_size = 256;

/// Throws unless `text` is short, printable UTF-8 that needs no escaping in JSON. It can be empty.
void check_printable(std::string_view what, std::string_view text);
/// The same, but it must not be empty or hold a colon.
void check_name(std::string_view what, std::string_view name);

/// Whether `name` is the present or a former name.
bool answers_to(const WireName& named, std::string_view name);
/// Whether any name of one, present or former, is a name of the other.
bool share_a_name(const WireName& a, const WireName& b);

/// Whether protobuf allows it as a name.
bool is_identifier(std::string_view text);
/// `text` with an underscore for each character that protobuf does not allow in a name.
std::string to_identifier(std::string_view text);
/// Returns `wanted`, or `wanted_2` and so on if that is in `taken`, and adds it there.
std::string claim_name(const std::string& wanted, std::set<std::string>& taken);

/// Throws `unknown WHAT "name" (known: a, b)`.
[[noreturn]] void throw_unknown(std::string_view what, std::string_view name,
                                std::vector<std::string_view> known);

/// The item that answers to `name`. Throws if there is none.
template <class Named>
const Named& require_named(const std::vector<Named>& items, std::string_view what,
                           std::string_view name) {
  for (const Named& item : items) {
    if (answers_to(item, name)) return item;
  }
  std::vector<std::string_view> known;
  known.reserve(items.size());
  for (const Named& item : items) known.push_back(item.name);
  throw_unknown(what, name, known);
}

/// For each remote item, the position of the local one that it is. Present names pair off first,
/// and nothing is paired twice.
template <class Named>
std::vector<std::optional<std::size_t>> pair_by_name(const std::vector<Named>& remote,
                                                     const std::vector<Named>& local) {
  std::vector<std::optional<std::size_t>> pairs(remote.size());
  std::vector<bool> taken(local.size());
  for (const bool exact : {true, false}) {
    for (std::size_t r = 0; r < remote.size(); ++r) {
      for (std::size_t l = 0; l < local.size() && !pairs[r]; ++l) {
        if (taken[l]) continue;
        if (exact ? remote[r].name == local[l].name : share_a_name(remote[r], local[l])) {
          pairs[r] = l;
          taken[l] = true;
        }
      }
    }
  }
  return pairs;
}

}  // namespace tickwire::detail
