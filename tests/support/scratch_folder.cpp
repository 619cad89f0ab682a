#include "scratch_folder.hpp"

#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace tickwire::test {

ScratchFolder::ScratchFolder() {
  do {
    path_ = std::filesystem::temp_directory_path() /
            ("tickwire-" + std::to_string(std::random_device{}()));
  } while (!std::filesystem::create_directory(path_));
  std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream file{path_ / name, std::ios::binary};
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + *this / name);
  return *this / name;
}

std::string ScratchFolder::read(std::string_view name) const {
  const std::ifstream file{path_ / name, std::ios::binary};
  if (!file) throw std::runtime_error("cannot read " + *this / name);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

}  // namespace tickwire::test
