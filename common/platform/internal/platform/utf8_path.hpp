// All text in Tickwire is UTF-8, and so are the names of files. On Windows a path's own conversions
// from and to std::string use another encoding, so use these instead. Elsewhere they copy the
// bytes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// On Windows, it throws an Error if `name` is not UTF-8.
std::filesystem::path path_from_utf8(std::string_view name);
std::string utf8_of(const std::filesystem::path& path);

}  // namespace tickwire::detail
