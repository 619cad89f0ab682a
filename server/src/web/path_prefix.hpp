// The path under which a proxy shows a server. A client cannot tell it from a room's name, which
// may have slashes, and so sends both. The server takes it off.
#pragma once

#include <string>
#include <string_view>

namespace tickwire::detail {

/// With a slash at its start and none at its end, or empty. Throws if it is malformed.
std::string canonical_prefix(std::string_view text);

/// `path` begins with a slash, and so does the result. A path that is not under `prefix` stays.
std::string_view without_prefix(std::string_view path, std::string_view prefix);

}  // namespace tickwire::detail
