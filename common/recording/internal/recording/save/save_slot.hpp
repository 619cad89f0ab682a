// A save's way to the disk.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace tickwire::detail {

class LockableFile;

/// The sole right to write one save, for as long as this lives. Every error begins with the path.
///
/// A save is replaced by renaming, so the lock is on a file beside it, `.NAME.in-use`. One that a
/// killed process has left behind holds nobody up.
class SaveSlot {
 public:
  /// Throws if another has the slot, or if no file can be made in its folder.
  explicit SaveSlot(std::filesystem::path path);
  SaveSlot(const SaveSlot&) = delete;
  SaveSlot& operator=(const SaveSlot&) = delete;
  ~SaveSlot();

  /// Replaces the save in one step, once `bytes` are on the disk. It refuses to replace anything
  /// but a save or an empty file.
  void write(std::string_view bytes) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path lock_path_;
  std::unique_ptr<LockableFile> lock_;
};

/// Whether it is a regular file that begins as a save does.
bool is_save(const std::filesystem::path& path);
/// Whether somebody has the slot of that save.
bool is_save_of_running_room(const std::filesystem::path& path);

/// Does what SaveSlot::write does, unless somebody has the slot.
void write_save_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tickwire::detail
