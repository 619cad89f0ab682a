#include <tickwire/save.hpp>

#include "read_file.hpp"
#include "save_file.hpp"

namespace tickwire {

void save_registry(const Registry& registry, const Schema& schema,
                   const std::filesystem::path& file) {
  detail::CapturedSave{registry, schema}.write(file);
}

std::vector<std::string> load_registry(Registry& registry, const Schema& schema,
                                       const std::filesystem::path& file) {
  return detail::SaveFile{detail::read_file(file), file.string()}.restore(registry, schema);
}

}  // namespace tickwire
