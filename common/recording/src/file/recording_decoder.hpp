#pragma once

#include <zstd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "file/recording_format.hpp"
#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// A marker that passed its check, and where it is.
struct RecordingFrame {
  v1::FrameMarker marker;
  std::uint64_t offset = 0;
  std::uint64_t data_offset = 0;

  /// Past the end of the file, if the frame was cut.
  std::uint64_t end() const { return data_offset + marker.size(); }
};

/// Random access to the markers, frames and index of a recording. It trusts nothing unchecked.
class RecordingDecoder {
 public:
  /// Reads the signature, the preamble and the index if there is one. Throws `Error`.
  RecordingDecoder(const std::filesystem::path& path, MemoryLimit limit);

  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }
  const std::string& preamble() const { return preamble_; }
  std::uint64_t preamble_end() const { return preamble_end_; }
  const std::optional<v1::RecordingIndex>& stored_index() const { return index_; }
  v1::RecordingIndex rebuild_index();

  struct Located {
    std::optional<RecordingFrame> frame;
    /// It had to pass over bytes that a cut does not explain.
    bool damaged = false;
  };
  /// The frame at `offset`, or else the first one after it.
  Located locate(std::uint64_t offset);

  /// All of the frame's entries, or the whole ones if it was cut. Nothing if it is damaged.
  /// Throws, before it decompresses anything, if they are past the memory limit.
  std::optional<std::vector<std::string>> decode(const RecordingFrame& frame);

  /// Whether the file from `offset` on is the index, or as much of it as a cut left.
  bool is_index_or_cut(std::uint64_t offset);

 private:
  enum class Integrity { intact, cut, damaged };
  struct Block {
    Integrity integrity = Integrity::damaged;
    std::string message;
    std::uint64_t end = 0;
  };

  [[noreturn]] void refuse(const std::string& reason) const;
  void open(const std::filesystem::path& path);
  void read_signature();
  void read_preamble();
  void read_index();
  std::string read(std::uint64_t offset, std::uint64_t count);
  Block read_block(std::uint64_t offset, std::uint32_t magic, std::size_t max_size);
  Integrity read_marker(std::uint64_t offset, RecordingFrame& frame);
  std::optional<RecordingFrame> search_marker(std::uint64_t offset);

  std::string name_;
  MemoryLimit limit_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> zstd_;
  std::string scratch_;
  std::uint32_t seed_ = 0;
  std::string preamble_;
  std::uint64_t preamble_end_ = 0;
  std::optional<v1::RecordingIndex> index_;
};

}  // namespace tickwire::detail
