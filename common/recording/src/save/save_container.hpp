// The container of a save, which save.proto specifies, and its way to the disk.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// Signs and compresses a serialized v1::Save.
std::string pack_save(std::string_view content);
/// The inverse. Throws with the cause if `bytes` are cut short, damaged, newer or not a save, or
/// hold more than half the limit.
std::string unpack_save(std::string_view bytes, MemoryLimit limit = {});

/// Replaces `path` in one step, once `bytes` are on the disk. It refuses to replace anything but a
/// save or an empty file. An error begins with the path.
void write_save_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tickwire::detail
