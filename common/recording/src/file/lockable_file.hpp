#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace tickwire::detail {

/// An open file that may be locked against other writers, in this process too. The lock is
/// advisory, so readers never notice it, and the system lifts it if the process dies.
class LockableFile {
 public:
  /// It is opened for writing. `mode` is "ab", "wbx" or "r+b", as for `fopen`. If that fails the
  /// result is false, and `errno` says why.
  LockableFile(const std::filesystem::path& path, const char* mode);

  explicit operator bool() const { return file_ != nullptr; }
  std::FILE* get() const { return file_.get(); }

  /// False if another has the lock. A file system that has no locks grants them all.
  bool try_lock();
  /// Whether `path` still names this file.
  bool is_at(const std::filesystem::path& path) const;
  /// Each returns false, with the cause in `errno`, if it fails.
  bool sync();
  bool close();

  /// Whether a regular file is there, and somebody has its lock.
  static bool is_locked(const std::filesystem::path& path);

 private:
  struct Close {
    int operator()(std::FILE* file) const;
  };

  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace tickwire::detail
