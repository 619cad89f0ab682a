#pragma once

#include <string>
#include <string_view>

namespace tickwire::detail {

/// `text` as one line that cannot steer a terminal: control characters, marks that reorder text
/// and bytes that are not UTF-8 become escapes such as `\n`, `\x1b` and `\u202e`. Applying it twice
/// changes nothing more.
std::string printable(std::string_view text);

}  // namespace tickwire::detail
