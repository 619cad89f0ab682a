#include <tickwire/save.hpp>

#include "read_file.hpp"
#include "save_file.hpp"

namespace tickwire {

void save_registry(const Registry& registry, const Schema& schema,
                   const std::filesystem::path& file) {
  detail::CapturedSave{registry, schema}.write(file);
}

std::vector<std::string> load_registry(Registry& registry, const Schema& schema,
                                       const std::filesystem::path& file,
                                       std::size_t memory_limit) {
  const detail::MemoryLimit limit{memory_limit};
  return detail::SaveFile{detail::read_file(file, limit), file.string(), limit}.restore(registry,
                                                                                        schema);
}

}  // namespace tickwire
