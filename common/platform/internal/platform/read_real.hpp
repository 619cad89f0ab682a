#pragma once

#include <optional>
#include <string_view>

namespace tickwire::detail {

/// The nearest double, if all of `text` is a finite decimal number. No locale affects it.
std::optional<double> read_real(std::string_view text);

/// What `read_real` does where std::from_chars reads only integers, as in Apple's library.
std::optional<double> read_real_by_stream(std::string_view text);

}  // namespace tickwire::detail
