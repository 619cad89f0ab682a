#include "recording/file/recording_output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "file/lockable_file.hpp"
#include "platform/utf8_path.hpp"
#include "recording/save/save_slot.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

[[noreturn]] void refuse_busy_recording(const std::filesystem::path& path) {
  throw Error{utf8_of(path) + ": another server or client is recording to it; choose another name"};
}

class FileOutput final : public RecordingOutput {
 public:
  explicit FileOutput(LockableFile file) : file_(std::move(file)) {}

  void write(std::string_view bytes) override {
    require(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() &&
            std::fflush(file_.get()) == 0);
  }

  void close() override {
    require(file_.sync());
    require(file_.close());
  }

 private:
  static void require(bool succeeded) {
    if (!succeeded) throw Error{std::generic_category().message(errno)};
  }

  LockableFile file_;
};

}  // namespace

std::unique_ptr<RecordingOutput> create_recording_file(const std::filesystem::path& path,
                                                       bool overwrite) {
  if (is_save_of_running_room(path)) {
    throw Error{utf8_of(path) + ": a running room has it as its save; choose another name"};
  }
  std::error_code ignored;
  // "x" is the standard's name for O_EXCL. An old file is emptied only once it is ours.
  if (LockableFile file{path, overwrite ? "ab" : "wbx"}) {
    if (std::filesystem::is_regular_file(path, ignored)) {
      if (!file.try_lock()) refuse_busy_recording(path);
      if (overwrite) std::filesystem::resize_file(path, 0);
    }
    return std::make_unique<FileOutput>(std::move(file));
  }
  const int cause = errno;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error{utf8_of(path) + ": is a directory; name a file to record to"};
  }
  if (cause == EEXIST) {
    throw Error{utf8_of(path) + ": already exists; choose another name, or ask to overwrite it"};
  }
  throw Error{utf8_of(path) + ": cannot record: " + std::generic_category().message(cause)};
}

void require_nobody_records(const std::filesystem::path& path) {
  if (LockableFile::is_locked(path)) refuse_busy_recording(path);
}

std::filesystem::path next_free_name(const std::filesystem::path& path) {
  std::filesystem::path name = path;
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(name, ignored));
       ++number) {
    name.replace_filename(path.stem());
    name += "-" + std::to_string(number);
    name += path.extension();
  }
  return name;
}

}  // namespace tickwire::detail
