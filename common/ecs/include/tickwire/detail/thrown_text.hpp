#pragma once

#include <string>
#include <string_view>

namespace tickwire::detail {

/// The text of an exception that is neither a std::exception nor a string.
inline constexpr std::string_view unknown_exception = "an exception of an unknown type";

/// Inside a `catch`: what was thrown, in words. A game's code can throw anything.
std::string thrown_text();

}  // namespace tickwire::detail
