#include "platform/utf8_path.hpp"

#include <system_error>

#include "tickwire/error.hpp"

namespace tickwire::detail {

std::filesystem::path path_from_utf8(std::string_view name) {
  try {
    return std::u8string(name.begin(), name.end());
  } catch (const std::system_error&) {
    throw Error(std::string(name) + ": a file's name must be UTF-8");
  }
}

std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

}  // namespace tickwire::detail
