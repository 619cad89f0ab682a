#pragma once

#include <cstddef>

namespace tickwire {

/// How many bytes a stream or a file may make each stage of its reader hold, unless an option says
/// otherwise. It is enough for 8 million entities, or a snapshot of 512 MiB. The least is 1 MiB.
inline constexpr std::size_t default_memory_limit = std::size_t{2} << 30U;

}  // namespace tickwire
