// What `diff` and `verify` share: how two tellings of one tick differ.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replication/receive/change_log.hpp"
#include "replication/state/group.hpp"

namespace tickwire::detail {

/// How many differences of one tick are worth listing.
inline constexpr std::size_t listed_differences = 10;

/// Whether the two hold the same, however it is grouped, by their checksums. It costs only what has
/// changed.
bool same_contents(std::span<const Group* const> left, std::span<const Group* const> right);

/// Each event as JSON, so that events compare across schemas.
std::vector<std::string> events_json(const WireSchema& schema,
                                     std::span<const ChangeLog::Event> events);

/// Says where two lists first differ: `event 2 is X in a.rec and absent in b.rec`.
std::optional<std::string> list_difference(std::string_view item, std::span<const std::string> left,
                                           std::string_view left_name,
                                           std::span<const std::string> right,
                                           std::string_view right_name);

}  // namespace tickwire::detail
