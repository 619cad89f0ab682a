#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "file/lockable_file.hpp"

namespace tickwire::detail {

// "e" keeps the lock from the programs that this process starts.
LockableFile::LockableFile(const std::filesystem::path& path, const char* mode)
    : file_(std::fopen(path.c_str(), (std::string(mode) + 'e').c_str())) {}

bool LockableFile::try_lock() {
  return flock(fileno(get()), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool LockableFile::is_at(const std::filesystem::path& path) const {
  struct stat held{};
  struct stat named{};
  return fstat(fileno(get()), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

// A pipe or a device has nothing to sync.
bool LockableFile::sync() { return fsync(fileno(get())) == 0 || errno == EINVAL; }

// A child that has been forked, and has not yet started its program, would keep the lock.
int LockableFile::Close::operator()(std::FILE* file) const {
  flock(fileno(file), LOCK_UN);
  return std::fclose(file);
}

}  // namespace tickwire::detail
