#include "tickwire/save.hpp"

#include "platform/utf8_path.hpp"
#include "recording/save/save_file.hpp"
#include "schema/wire/read_file.hpp"

namespace tickwire {

void save_registry(const Registry& registry, const Schema& schema,
                   const std::filesystem::path& file) {
  detail::CapturedSave{registry, schema}.write(file);
}

LoadReport load_registry(Registry& registry, const Schema& schema,
                         const std::filesystem::path& file, const LoadOptions& options) {
  const detail::MemoryLimit limit{options.memory_limit};
  detail::SaveFile save{detail::read_file(file, limit), detail::utf8_of(file), limit};
  return {save.restore(registry, schema)};
}

}  // namespace tickwire
