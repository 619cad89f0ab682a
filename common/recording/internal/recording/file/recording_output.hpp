#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace tickwire::detail {

/// Where a recording's bytes go. Failures throw `Error` with the cause alone.
class RecordingOutput {
 public:
  virtual ~RecordingOutput() = default;
  /// Once this returns, the bytes outlive the process.
  virtual void write(std::string_view bytes) = 0;
  /// Once this returns, the bytes are on the disk.
  virtual void close() = 0;
};

/// Creates the file. One that exists is refused, in the same atomic step, unless `overwrite`.
/// One that another recording is being written to, or a running room's save, is always refused.
std::unique_ptr<RecordingOutput> create_recording_file(const std::filesystem::path& path,
                                                       bool overwrite);

/// Throws if a recording is being written to `path`.
void require_nobody_records(const std::filesystem::path& path);

/// `path` if nothing has that name, or else the first free one of `match-2.rec`, `match-3.rec`...
std::filesystem::path next_free_name(const std::filesystem::path& path);

}  // namespace tickwire::detail
