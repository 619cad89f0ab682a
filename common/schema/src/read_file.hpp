#pragma once

#include <filesystem>
#include <string>

namespace tickwire::detail {

/// All of a file or a pipe, of 2 GiB at most. An error begins with the path.
std::string read_file(const std::filesystem::path& path);

}  // namespace tickwire::detail
