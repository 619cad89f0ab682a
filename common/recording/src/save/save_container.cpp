#include "save/save_container.hpp"

#include <limits>
#include <memory>

#include <zstd.h>

#include "tickwire/error.hpp"

#include "file/recording_format.hpp"

namespace tickwire::detail {
namespace {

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

}  // namespace tickwire::detail
