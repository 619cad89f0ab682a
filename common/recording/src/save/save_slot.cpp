#include "recording/save/save_slot.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include "file/lockable_file.hpp"
#include "platform/utf8_path.hpp"
#include "save/save_container.hpp"
#include "tickwire/error.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace tickwire::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* slot_is_taken = "a running room has it as its save; choose another name";

void require_io(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

template <class Step>
void explain_save_failure(const fs::path& path, const Step& step) {
  try {
    step();
  } catch (const std::system_error& error) {
    throw Error(utf8_of(path) +
                ": cannot save: " + error.code().default_error_condition().message());
  } catch (const Error& error) {
    throw Error(utf8_of(path) + ": cannot save: " + error.what());
  }
}

// Through a symbolic link, it is the target that is replaced.
fs::path save_target(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

fs::path lock_beside(const fs::path& target) {
  return (target.parent_path() / "." += target.filename()) += ".in-use";
}

/// As much of the file as a save's signature takes.
std::string signature_of(const fs::path& path) {
  std::ifstream file{path, std::ios::binary};
  std::string head(save_signature.size(), '\0');
  file.read(head.data(), static_cast<std::streamsize>(head.size()));
  require_io(file || file.eof());
  head.resize(static_cast<std::size_t>(file.gcount()));
  return head;
}

void require_replaceable(const fs::path& path) {
  if (!fs::exists(path)) return;
  if (!fs::is_regular_file(path)) throw Error("it is not a regular file");
  if (!save_signature.starts_with(signature_of(path))) {
    throw Error("it exists and is not a save; choose another name, or remove it");
  }
}

/// A file that is removed unless it takes the save's place. It lies in a folder of its own beside
/// the save, so that what a killed writer has left is found without a look at any other file.
class Draft {
 public:
  // Each writer has one of its own, so that none can publish another's half.
  explicit Draft(const fs::path& target)
      : target_(target),
        path_(folder_of(target) / std::to_string(std::random_device{}())),
        file_(create(path_)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (file_) file_.close();
    std::error_code ignored;
    fs::remove(path_, ignored);
    fs::remove(path_.parent_path(), ignored);
  }

  void publish(std::string_view bytes) {
    if (fs::exists(target_)) {
      // Some file systems have no permissions to carry over.
      std::error_code ignored;
      fs::permissions(path_, fs::status(target_).permissions(), ignored);
    }
    require_io(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() &&
               std::fflush(file_.get()) == 0 && file_.sync() && file_.close());
    fs::rename(path_, target_);
  }

  /// A writer that was killed leaves its draft, which would otherwise fill the disk in time.
  static void remove_all(const fs::path& target) {
    std::error_code ignored;
    fs::remove_all(folder_of(target), ignored);
  }

 private:
  static fs::path folder_of(fs::path target) { return target += ".unfinished-save"; }

  // Another writer that finishes meanwhile takes the empty folder away.
  static LockableFile create(const fs::path& path) {
    for (int tries_left = 3;; --tries_left) {
      fs::create_directory(path.parent_path());
      // A umask that is meant for files would leave it without the right to enter.
      std::error_code ignored;
      fs::permissions(path.parent_path(), fs::perms::owner_all, fs::perm_options::add, ignored);
      LockableFile file(path, "wbx");
      if (file) return file;
      require_io(errno == ENOENT && tries_left > 0);
    }
  }

  fs::path target_;
  fs::path path_;
  LockableFile file_;
};

/// Makes a rename outlast a power cut, where the system has a way to ask for that.
void sync_folder([[maybe_unused]] const fs::path& folder) {
#ifndef _WIN32
  if (const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
    fsync(descriptor);
    close(descriptor);
  }
#endif
}

void replace_save(const fs::path& target, std::string_view bytes) {
  require_replaceable(target);
  Draft::remove_all(target);
  Draft(target).publish(bytes);
  sync_folder(target.parent_path());
}

}  // namespace

SaveSlot::SaveSlot(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  if (!fs::is_directory(fs::absolute(path_).parent_path(), error)) {
    throw Error(utf8_of(path_) + ": cannot save there, because its folder does not exist");
  }
  explain_save_failure(path_, [&] {
    const fs::path target = save_target(path_);
    const Draft trial(target);
    lock_path_ = lock_beside(target);
    // The last holder removes the file, perhaps after it was opened here.
    while (!lock_ || !lock_->is_at(lock_path_)) {
      lock_ = std::make_unique<LockableFile>(lock_path_, "ab");
      require_io(static_cast<bool>(*lock_));
      if (!lock_->try_lock()) throw Error(slot_is_taken);
    }
  });
}

SaveSlot::~SaveSlot() {
  std::error_code ignored;
  if (lock_->is_at(lock_path_)) fs::remove(lock_path_, ignored);
}

void SaveSlot::write(std::string_view bytes) const {
  explain_save_failure(path_, [&] { replace_save(save_target(path_), bytes); });
}

bool is_save(const fs::path& path) try {
  return fs::is_regular_file(path) && signature_of(path) == save_signature;
} catch (const std::system_error&) {
  // Whoever opens it next says why that fails.
  return false;
}

bool is_save_of_running_room(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  return !error && LockableFile::is_locked(lock_beside(target));
}

void write_save_file(const fs::path& path, std::string_view bytes) {
  explain_save_failure(path, [&] {
    if (is_save_of_running_room(path)) throw Error(slot_is_taken);
    replace_save(save_target(path), bytes);
  });
}

}  // namespace tickwire::detail
