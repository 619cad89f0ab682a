#pragma once

#include <filesystem>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// Reads the whole file, and prints what it holds. It throws for any damage.
int print_save_info(const std::filesystem::path& path, MemoryLimit limit, bool json);

}  // namespace tickwire::detail
