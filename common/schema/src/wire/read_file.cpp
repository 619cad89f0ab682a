#include "schema/wire/read_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "platform/utf8_path.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

std::string read_file(const std::filesystem::path& path, MemoryLimit limit) {
  const std::size_t max_size = limit.bytes() / 2;
  const auto refusal = [&](const std::string& cause) {
    return Error(utf8_of(path) + ": cannot read it: " + cause);
  };
  std::error_code unknown;
  if (std::filesystem::is_character_file(path, unknown)) throw refusal("it is a device");
  // Windows would only deny the permission.
  if (std::filesystem::is_directory(path, unknown)) {
    throw refusal(std::generic_category().message(EISDIR));
  }
  const std::uintmax_t stated_size = std::filesystem::file_size(path, unknown);
  if (!unknown && stated_size > max_size) limit.refuse(utf8_of(path) + ": the file");

  std::ifstream file{path, std::ios::binary};
  std::string bytes;
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (bytes.size() > max_size) limit.refuse(utf8_of(path) + ": the file");
  }
  if (!file.eof()) throw refusal(std::generic_category().message(errno));
  return bytes;
}

}  // namespace tickwire::detail
