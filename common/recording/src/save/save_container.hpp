// The container of a save, which save.proto specifies.
#pragma once

#include <string>
#include <string_view>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

inline constexpr std::string_view save_signature{"\x50\x2A\x4D\x18\x11\0\0\0tickwire save", 21};

/// Signs and compresses a serialized v1::Save.
std::string pack_save(std::string_view content);
/// The inverse. Throws with the cause if `bytes` are cut short, damaged, newer or not a save, or
/// hold more than half the limit.
std::string unpack_save(std::string_view bytes, MemoryLimit limit = {});

}  // namespace tickwire::detail
