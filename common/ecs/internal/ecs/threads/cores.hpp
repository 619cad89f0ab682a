#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace tickwire::detail {

/// The cores' worth of time that this process's control groups allow it, if they set a limit.
/// `root` stands for `/`.
std::optional<double> cpu_quota(const std::filesystem::path& root);

/// How many threads this process can keep busy: its cores, or its quota rounded down, and at
/// least 1. It is worked out once.
std::size_t usable_cores();

}  // namespace tickwire::detail
