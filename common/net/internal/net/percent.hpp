#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// Writes every byte but A-Z, a-z, 0-9, - and _ as % and two upper-case digits. No two texts give
/// the same, and the result is one harmless part of a URL, a path or a NATS subject. The
/// bytes in `kept` stay too, and then neither need hold.
std::string percent_encoded(std::string_view text, std::string_view kept = {});

/// Nothing if it is malformed.
std::optional<std::string> percent_decoded(std::string_view text);

/// The first value of `name` in the part of a URL after its `?`, where + stands for a space. It is
/// empty if there is none, and nothing if it is malformed.
std::optional<std::string> query_value(std::string_view query, std::string_view name);

}  // namespace tickwire::detail
