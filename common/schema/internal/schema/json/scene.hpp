// Loads the state JSON that `tickwire-client state` prints and `--scene` reads.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "schema/wire/memory_meter.hpp"

namespace tickwire {
class Registry;
class Schema;
}  // namespace tickwire

namespace tickwire::detail {

/// Adds the scene's entities to `registry` and returns its tick. One that the registry already has,
/// by id and uid, is added to. An id in a value that names no entity never will. Hooks run once all
/// is there. An error begins with `source`, and names the line or the entity. The registry may then
/// hold part of the scene.
std::uint64_t load_scene_text(std::string_view json, std::string_view source, const Schema& schema,
                              Registry& registry, MemoryLimit limit = {});

/// The same from a file.
std::uint64_t load_scene(const std::filesystem::path& file, const Schema& schema,
                         Registry& registry);

}  // namespace tickwire::detail
