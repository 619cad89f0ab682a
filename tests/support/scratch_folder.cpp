#include "scratch_folder.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace tickwire::test {

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "tickwire-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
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
