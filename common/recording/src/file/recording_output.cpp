#include "recording/file/recording_output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>
#include "tickwire/error.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tickwire::detail {
namespace {

// "x" is the standard's name for O_EXCL.
std::FILE* open_for_recording(const std::filesystem::path& path, bool overwrite) {
#ifdef _WIN32
  return _wfopen(path.c_str(), overwrite ? L"wb" : L"wbx");
#else
  return std::fopen(path.c_str(), overwrite ? "wb" : "wbx");
#endif
}

bool sync_recording(std::FILE* file) {
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0 || errno == EINVAL;  // A pipe or a device has nothing to sync.
#endif
}

class FileOutput final : public RecordingOutput {
 public:
  explicit FileOutput(std::FILE* file) : file_(file) {}
  ~FileOutput() override {
    if (file_ != nullptr) std::fclose(file_);
  }
  FileOutput(const FileOutput&) = delete;
  FileOutput& operator=(const FileOutput&) = delete;

  void write(std::string_view bytes) override {
    require(std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size() &&
            std::fflush(file_) == 0);
  }

  void close() override {
    require(sync_recording(file_));
    require(std::fclose(std::exchange(file_, nullptr)) == 0);
  }

 private:
  static void require(bool succeeded) {
    if (!succeeded) throw Error{std::generic_category().message(errno)};
  }

  std::FILE* file_;
};

}  // namespace

std::unique_ptr<RecordingOutput> create_recording_file(const std::filesystem::path& path,
                                                       bool overwrite) {
  if (std::FILE* file = open_for_recording(path, overwrite)) {
    return std::make_unique<FileOutput>(file);
  }
  const int cause = errno;
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error{path.string() + ": is a directory; name a file to record to"};
  }
  if (cause == EEXIST) {
    throw Error{path.string() + ": already exists; choose another name, or ask to overwrite it"};
  }
  throw Error{path.string() + ": cannot record: " + std::generic_category().message(cause)};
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
