#include "file/lockable_file.hpp"

#include <cerrno>
#include <string>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace tickwire::detail {

#ifdef _WIN32

// Windows locks a file as it is opened: nobody can write to one that is open for writing here.
LockableFile::LockableFile(const std::filesystem::path& path, const char* mode)
    : file_(_wfsopen(path.c_str(), std::filesystem::path(mode).c_str(), _SH_DENYWR)) {}

bool LockableFile::try_lock() { return true; }
bool LockableFile::is_at(const std::filesystem::path&) const { return true; }
bool LockableFile::sync() { return _commit(_fileno(get())) == 0; }
int LockableFile::Close::operator()(std::FILE* file) const { return std::fclose(file); }

#else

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

#endif

bool LockableFile::close() { return Close()(file_.release()) == 0; }

bool LockableFile::is_locked(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  LockableFile file(path, "r+b");
  return file && !file.try_lock();
}

}  // namespace tickwire::detail
