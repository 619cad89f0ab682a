#pragma once

#include <filesystem>
#include <string>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// All of a file or a pipe, of half the limit at most. An error begins with the path.
std::string read_file(const std::filesystem::path& path, MemoryLimit limit = {});

}  // namespace tickwire::detail
