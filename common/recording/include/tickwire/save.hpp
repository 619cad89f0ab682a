#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "tickwire/memory_limit.hpp"
#include "tickwire/registry.hpp"
#include "tickwire/schema.hpp"

namespace tickwire {

struct LoadOptions {
  /// A save that needs more memory than this is refused.
  std::size_t memory_limit = default_memory_limit;
};

struct LoadReport {
  /// What the save had and the schema has no place for, such as `field Body.mass`.
  std::vector<std::string> dropped;
};

/// Writes all that `registry` holds to `file`, at full precision. The file is replaced in one step
/// once the bytes are on the disk, so a crash or a full disk leaves the previous save. Throws if a
/// component's type is neither in the schema nor transient, if `file` is something else than a
/// save, and if it is a running room's. Do not call it from a system or from `each`.
void save_registry(const Registry& registry, const Schema& schema,
                   const std::filesystem::path& file);

/// Replaces all that `registry` holds by a save. Ids and the order of iteration are those of the
/// saved registry. No hook runs for what is loaded or replaced. A variable that the save cannot
/// know of, since its type is transient or new, is set again afterwards. Throws, with the registry
/// as it was, if the file is damaged, newer, another game's, too large, or holds a field of a
/// clashing type, and if the registry is that of a running room.
LoadReport load_registry(Registry& registry, const Schema& schema,
                         const std::filesystem::path& file, const LoadOptions& options = {});

}  // namespace tickwire
