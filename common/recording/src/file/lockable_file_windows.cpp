#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <cstdint>
#include <string_view>
#include <system_error>

#include "file/lockable_file.hpp"

namespace tickwire::detail {
namespace {

HANDLE handle_of(std::FILE* file) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

// Windows keeps readers from the bytes that are locked, so the lock is on one that no file has.
OVERLAPPED locked_byte() {
  OVERLAPPED place{};
  place.OffsetHigh = 0x7fff'ffff;
  return place;
}

HANDLE open_shared(const std::filesystem::path& path, DWORD access, DWORD creation) {
  return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                     nullptr, creation, FILE_ATTRIBUTE_NORMAL, nullptr);
}

// The C library's own fopen lets nobody remove the open file, and MinGW's knows no "x".
std::FILE* open_stream(const std::filesystem::path& path, std::string_view mode) {
  const bool appends = mode.starts_with('a');
  const DWORD creation = appends ? OPEN_ALWAYS : mode.starts_with('r') ? OPEN_EXISTING : CREATE_NEW;
  const HANDLE handle = open_shared(path, GENERIC_WRITE, creation);
  if (handle == INVALID_HANDLE_VALUE) {
    const auto cause =
        std::system_category().default_error_condition(static_cast<int>(GetLastError()));
    errno = cause.category() == std::generic_category() ? cause.value() : EIO;
    return nullptr;
  }
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle),
                                         _O_NOINHERIT | (appends ? _O_APPEND : 0));
  if (descriptor < 0) {
    CloseHandle(handle);
    return nullptr;
  }
  std::FILE* stream = _fdopen(descriptor, appends ? "ab" : "wb");
  if (stream == nullptr) _close(descriptor);
  return stream;
}

}  // namespace

LockableFile::LockableFile(const std::filesystem::path& path, const char* mode)
    : file_(open_stream(path, mode)) {}

bool LockableFile::try_lock() {
  OVERLAPPED place = locked_byte();
  return LockFileEx(handle_of(get()), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                    &place) != 0 ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

bool LockableFile::is_at(const std::filesystem::path& path) const {
  const HANDLE other = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  if (other == INVALID_HANDLE_VALUE) return false;
  BY_HANDLE_FILE_INFORMATION held{};
  BY_HANDLE_FILE_INFORMATION named{};
  const bool are_known = GetFileInformationByHandle(handle_of(get()), &held) != 0 &&
                         GetFileInformationByHandle(other, &named) != 0;
  CloseHandle(other);
  return are_known && held.dwVolumeSerialNumber == named.dwVolumeSerialNumber &&
         held.nFileIndexHigh == named.nFileIndexHigh && held.nFileIndexLow == named.nFileIndexLow;
}

// A pipe or a device has nothing to sync.
bool LockableFile::sync() {
  return GetFileType(handle_of(get())) != FILE_TYPE_DISK || _commit(_fileno(get())) == 0;
}

// Left to itself, Windows may take its time to lift the lock.
int LockableFile::Close::operator()(std::FILE* file) const {
  OVERLAPPED place = locked_byte();
  UnlockFileEx(handle_of(file), 0, 1, 0, &place);
  return std::fclose(file);
}

}  // namespace tickwire::detail
