// What every system shares. The rest is in the two files beside this one.
#include "file/lockable_file.hpp"

namespace tickwire::detail {

bool LockableFile::close() { return Close()(file_.release()) == 0; }

bool LockableFile::is_locked(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  LockableFile file(path, "r+b");
  return file && !file.try_lock();
}

}  // namespace tickwire::detail
