#pragma once

#include <filesystem>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// Plays the whole file, and prints what it holds. Damage makes the exit status a failure.
int print_recording_info(const std::filesystem::path& path, MemoryLimit limit, bool json);

}  // namespace tickwire::detail
