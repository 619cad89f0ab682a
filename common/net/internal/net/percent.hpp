#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// Writes every byte but A-Z, a-z, 0-9, - and _ as % and two upper-case digits. No two texts give
/// the same, and the result is one harmless part of a URL, a path or a NATS subject.
std::string percent_encoded(std::string_view text);

/// Nothing if it is malformed.
std::optional<std::string> percent_decoded(std::string_view text);

}  // namespace tickwire::detail
