#include "save/save_container.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <limits>
#include <memory>
#include <random>
#include <system_error>

#include <zstd.h>

#include "tickwire/error.hpp"

#include "file/recording_format.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace tickwire::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view save_signature{"\x50\x2A\x4D\x18\x11\0\0\0tickwire save", 21};
constexpr std::uint32_t save_version = 1;
constexpr std::size_t save_head_size = save_signature.size() + 4;
/// The most that `zstd` uses without `--ultra` or `--long`.
constexpr int max_save_window_log = 23;
/// Protobuf's limit on one message.
constexpr std::size_t max_save_content = std::numeric_limits<int>::max();

void check_save_head(std::string_view bytes) {
  if (bytes.empty()) throw Error("it is empty, not a save");
  if (bytes.substr(0, 32).find(container::signature_name) != std::string_view::npos) {
    throw Error("it is a recording, not a save");
  }
  if (!save_signature.starts_with(bytes.substr(0, save_signature.size()))) {
    throw Error("it is not a Tickwire save");
  }
  if (bytes.size() < save_head_size) throw Error("the save is truncated");
  const std::uint32_t version = container::decode_u32(bytes.substr(save_signature.size(), 4));
  if (version == 0) throw Error("the save is corrupted: it has no format version");
  if (version > save_version) {
    throw Error("the save has format version " + std::to_string(version) +
                ", which is newer than this program's " + std::to_string(save_version) +
                "; open it with a newer Tickwire");
  }
}

void require_io(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

void require_replaceable(const fs::path& path) {
  if (!fs::exists(path)) return;
  if (!fs::is_regular_file(path)) throw Error("it is not a regular file");
  std::ifstream file{path, std::ios::binary};
  std::string head(save_signature.size(), '\0');
  file.read(head.data(), static_cast<std::streamsize>(head.size()));
  require_io(file || file.eof());
  head.resize(static_cast<std::size_t>(file.gcount()));
  if (!save_signature.starts_with(head)) {
    throw Error("it exists and is not a save; choose another name, or remove it");
  }
}

struct CloseDraft {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

void write_draft(const fs::path& draft, const fs::path& replaced, std::string_view bytes) {
#ifdef _WIN32
  std::unique_ptr<std::FILE, CloseDraft> file{_wfopen(draft.c_str(), L"wbx")};
  const auto sync = [&] { return _commit(_fileno(file.get())); };
#else
  std::unique_ptr<std::FILE, CloseDraft> file{std::fopen(draft.c_str(), "wbx")};
  const auto sync = [&] { return fsync(fileno(file.get())); };
#endif
  require_io(file != nullptr);
  if (fs::exists(replaced)) {
    // Some file systems have no permissions to carry over.
    std::error_code ignored;
    fs::permissions(draft, fs::status(replaced).permissions(), ignored);
  }
  require_io(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
             std::fflush(file.get()) == 0 && sync() == 0);
  require_io(std::fclose(file.release()) == 0);
}

/// Makes a rename outlast a power cut, where the system has a way to ask for that.
void sync_folder([[maybe_unused]] const fs::path& folder) {
#ifndef _WIN32
  if (const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
    fsync(descriptor);
    close(descriptor);
  }
#endif
}

/// A writer that was killed leaves its draft, which would otherwise fill the disk in time.
void remove_drafts(const fs::path& prefix) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator{prefix.parent_path(), ignored}) {
    if (entry.path().native().starts_with(prefix.native())) fs::remove(entry.path(), ignored);
  }
}

void replace_save(const fs::path& path, std::string_view bytes) {
  // Through a symbolic link, it is the target that is replaced.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  require_replaceable(target);
  const fs::path prefix = fs::path{target} += ".unfinished-save-";
  remove_drafts(prefix);
  // Each writer has a draft of its own, so that none can publish another's half.
  const fs::path draft = fs::path{prefix} += std::to_string(std::random_device{}());
  try {
    write_draft(draft, target, bytes);
    fs::rename(draft, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  sync_folder(target.parent_path());
}

}  // namespace

std::string pack_save(std::string_view content) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx};
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string bytes = std::string{save_signature} + container::encode_u32(save_version);
  bytes.resize(save_head_size + ZSTD_compressBound(content.size()));
  const std::size_t size =
      ZSTD_compress2(context.get(), bytes.data() + save_head_size, bytes.size() - save_head_size,
                     content.data(), content.size());
  if (ZSTD_isError(size) != 0) {
    throw Error(std::string{"cannot compress the save: "} + ZSTD_getErrorName(size));
  }
  bytes.resize(save_head_size + size);
  return bytes;
}

std::string unpack_save(std::string_view bytes, MemoryLimit limit) {
  check_save_head(bytes);
  const std::string_view frame = bytes.substr(save_head_size);
  const unsigned long long stated = ZSTD_getFrameContentSize(frame.data(), frame.size());
  limit.require(stated <= limit.bytes() / 2 || stated >= ZSTD_CONTENTSIZE_ERROR, "the save");
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx};
  if (!context) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, max_save_window_log);
  ZSTD_inBuffer input{bytes.data(), bytes.size(), save_head_size};
  // It grows with what really comes out, since the size that the frame states may be damaged.
  std::string content;
  std::string block(ZSTD_DStreamOutSize(), '\0');
  for (std::size_t wanted = 1; wanted != 0;) {
    ZSTD_outBuffer output{block.data(), block.size(), 0};
    wanted = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0) {
      throw Error(std::string{"the save is corrupted: "} + ZSTD_getErrorName(wanted));
    }
    if (wanted != 0 && input.pos == input.size && output.pos < output.size) {
      throw Error("the save is truncated");
    }
    limit.require(content.size() + output.pos <= limit.bytes() / 2, "the save");
    if (content.size() + output.pos > max_save_content)
      throw Error("the save holds more than 2 GiB");
    content.append(block.data(), output.pos);
  }
  if (input.pos != input.size) throw Error("the save is corrupted: there are bytes after its end");
  return content;
}

void write_save_file(const fs::path& path, std::string_view bytes) {
  try {
    replace_save(path, bytes);
  } catch (const std::system_error& error) {
    throw Error(path.string() + ": cannot save: " + error.code().message());
  } catch (const Error& error) {
    throw Error(path.string() + ": cannot save: " + error.what());
  }
}

}  // namespace tickwire::detail
