#include "file/recording_decoder.hpp"

#include <algorithm>
#include <cerrno>
#include <new>
#include <numeric>
#include <system_error>
#include "platform/utf8_path.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t recording_chunk_size = std::size_t{128} << 10;

std::uint64_t content_size(const v1::FrameMarker& marker) {
  return std::accumulate(marker.sizes().begin(), marker.sizes().end(), std::uint64_t{0});
}

bool is_well_formed(const v1::FrameMarker& marker) {
  const int entries = marker.sizes_size();
  const std::size_t max_entries =
      marker.kind() == v1::FrameMarker::KIND_TICKS ? container::max_frame_entries : 1;
  return v1::FrameMarker::Kind_IsValid(marker.kind()) &&
         marker.kind() != v1::FrameMarker::KIND_UNSPECIFIED && entries >= 1 &&
         static_cast<std::size_t>(entries) <= max_entries && marker.tick_steps_size() == entries &&
         marker.checksums_size() == entries && marker.size() <= 2 * container::max_frame_content &&
         content_size(marker) <= container::max_frame_content;
}

// Cuts a frame's content into the entries that its marker promises.
class EntrySplitter {
 public:
  explicit EntrySplitter(const v1::FrameMarker& marker) : marker_(marker) {}

  // Returns false if an entry fails its checksum, or there is more than was promised.
  bool add(std::string_view content) {
    while (!full()) {
      const int number = static_cast<int>(entries_.size());
      const std::size_t size = marker_.sizes(number);
      if (partial_.empty()) partial_.reserve(size);
      const std::string_view piece = content.substr(0, size - partial_.size());
      partial_ += piece;
      content.remove_prefix(piece.size());
      if (partial_.size() < size) break;
      if (container::checksum(partial_) != marker_.checksums(number)) return false;
      entries_.push_back(std::exchange(partial_, {}));
    }
    return content.empty();
  }

  bool full() const { return static_cast<int>(entries_.size()) == marker_.sizes_size(); }
  std::vector<std::string> take() { return std::move(entries_); }

 private:
  const v1::FrameMarker& marker_;
  std::vector<std::string> entries_;
  std::string partial_;
};

}  // namespace

RecordingDecoder::RecordingDecoder(const std::filesystem::path& path, MemoryLimit limit)
    : name_(utf8_of(path)),
      limit_(limit),
      zstd_(ZSTD_createDCtx(), ZSTD_freeDCtx),
      scratch_(recording_chunk_size, '\0') {
  if (!zstd_) throw std::bad_alloc{};
  ZSTD_DCtx_setParameter(zstd_.get(), ZSTD_d_windowLogMax, container::max_window_log);
  open(path);
  read_signature();
  read_preamble();
  read_index();
}

void RecordingDecoder::refuse(const std::string& reason) const {
  throw Error{name_ + ": " + reason};
}

void RecordingDecoder::open(const std::filesystem::path& path) {
  std::error_code failure;
  const std::filesystem::file_type type = std::filesystem::status(path, failure).type();
  if (type == std::filesystem::file_type::not_found) refuse("no such file");
  if (failure) refuse("cannot read: " + failure.default_error_condition().message());
  if (type == std::filesystem::file_type::directory) refuse("is a directory, not a recording");
  if (type != std::filesystem::file_type::regular) {
    refuse("is a pipe or a device; a recording is read from a file");
  }
  file_.open(path, std::ios::binary | std::ios::ate);
  if (!file_) refuse("cannot read: " + std::generic_category().message(errno));
  size_ = static_cast<std::uint64_t>(file_.tellg());
  if (size_ == 0)
    refuse("is empty, not a recording; if it is being written, stop its room or wait a second");
}

void RecordingDecoder::read_signature() {
  const std::string expected = container::signature();
  const std::size_t name_end = expected.size() - 4;
  const std::string head = read(0, expected.size());
  if (head.find("tickwire save") != std::string::npos) refuse("is a save, not a recording");
  if (!expected.starts_with(head.substr(0, name_end))) refuse("is not a Tickwire recording");
  if (head.size() < expected.size()) refuse("the recording was cut short before its first tick");
  const std::uint32_t version = container::decode_u32(head.substr(name_end));
  if (version == 0) refuse("the start of the recording is damaged");
  if (version > container::version) {
    refuse("is a recording of format version " + std::to_string(version) +
           ", and this build reads up to version " + std::to_string(container::version) +
           "; use a newer Tickwire");
  }
}

void RecordingDecoder::read_preamble() {
  RecordingFrame frame;
  const Integrity integrity = read_marker(container::signature().size(), frame);
  if (integrity == Integrity::cut || (integrity == Integrity::intact && frame.end() > size_)) {
    refuse("the recording was cut short before its first tick");
  }
  std::optional<std::vector<std::string>> entries;
  if (integrity == Integrity::intact && frame.marker.kind() == v1::FrameMarker::KIND_PREAMBLE) {
    entries = decode(frame);
  }
  if (!entries) refuse("the start of the recording is damaged");
  preamble_ = std::move(entries->front());
  preamble_end_ = frame.end();
  seed_ = frame.marker.checksums(0);
}

void RecordingDecoder::read_index() {
  const std::uint32_t length = container::decode_u32(read(size_ - 4, 4));
  if (length > size_) return;
  const Block block = read_block(size_ - length, container::index_magic, container::max_index_size);
  if (block.integrity != Integrity::intact || block.end != size_) return;
  try {
    limit_.require_parsable(block.message, index_.emplace());
  } catch (const Error& error) {
    refuse(error.what());
  }
  if (!index_->ParseFromString(block.message)) index_.reset();
}

v1::RecordingIndex RecordingDecoder::rebuild_index() {
  v1::RecordingIndex index;
  for (auto frame = locate(preamble_end_).frame; frame; frame = locate(frame->end()).frame) {
    if (frame->marker.kind() == v1::FrameMarker::KIND_ENDING) break;
    auto entries = static_cast<std::size_t>(frame->marker.sizes_size());
    if (frame->end() > size_) {
      const auto whole = decode(*frame);
      entries = whole ? whole->size() : 0;
    }
    container::add_to_index(index, frame->marker, frame->offset, entries);
  }
  return index;
}

bool RecordingDecoder::is_index_or_cut(std::uint64_t offset) {
  const Block block = read_block(offset, container::index_magic, container::max_index_size);
  return block.integrity == Integrity::cut ||
         (block.integrity == Integrity::intact && block.end == size_);
}

std::string RecordingDecoder::read(std::uint64_t offset, std::uint64_t count) {
  if (offset >= size_) return {};
  std::string bytes(static_cast<std::size_t>(std::min(count, size_ - offset)), '\0');
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset));
  if (!file_.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    refuse("cannot read byte " + std::to_string(offset) + ": " +
           (file_.eof() ? "the file has shrunk" : std::generic_category().message(errno)));
  }
  return bytes;
}

RecordingDecoder::Block RecordingDecoder::read_block(std::uint64_t offset, std::uint32_t magic,
                                                     std::size_t max_size) {
  const std::string head = read(offset, container::block_head_size);
  if (!container::encode_u32(magic).starts_with(head.substr(0, 4))) return {};
  if (head.size() < container::block_head_size) return {Integrity::cut};
  const std::uint32_t size = container::decode_u32(head.substr(4));
  if (size < container::block_tail_size || size > max_size) return {};
  std::string body = read(offset + head.size(), size);
  if (body.size() < size) return {Integrity::cut};
  const std::string tail = body.substr(size - container::block_tail_size);
  body.resize(size - container::block_tail_size);
  if (container::decode_u32(tail) != container::checksum(body, seed_) ||
      container::decode_u32(tail.substr(4)) != head.size() + size) {
    return {};
  }
  return {Integrity::intact, std::move(body), offset + head.size() + size};
}

RecordingDecoder::Integrity RecordingDecoder::read_marker(std::uint64_t offset,
                                                          RecordingFrame& frame) {
  const Block block = read_block(offset, container::marker_magic, container::max_marker_size);
  if (block.integrity != Integrity::intact) return block.integrity;
  frame.offset = offset;
  frame.data_offset = block.end;
  const bool usable = frame.marker.ParseFromString(block.message) && is_well_formed(frame.marker);
  return usable ? Integrity::intact : Integrity::damaged;
}

std::optional<RecordingFrame> RecordingDecoder::search_marker(std::uint64_t offset) {
  const std::string magic = container::encode_u32(container::marker_magic);
  RecordingFrame frame;
  for (; offset < size_; offset += recording_chunk_size) {
    const std::string chunk = read(offset, recording_chunk_size + magic.size() - 1);
    for (auto at = chunk.find(magic); at != std::string::npos; at = chunk.find(magic, at + 1)) {
      if (read_marker(offset + at, frame) == Integrity::intact) return frame;
    }
  }
  return std::nullopt;
}

RecordingDecoder::Located RecordingDecoder::locate(std::uint64_t offset) {
  RecordingFrame frame;
  const Integrity integrity = read_marker(offset, frame);
  if (integrity == Integrity::intact && frame.end() <= size_) return {std::move(frame)};
  // What runs past the end of the file was cut only if nothing intact follows it.
  if (auto later = search_marker(offset + 1)) return {std::move(later), true};
  if (integrity == Integrity::damaged || index_) return {std::nullopt, true};
  if (integrity == Integrity::cut) return {};
  return {std::move(frame)};
}

std::optional<std::vector<std::string>> RecordingDecoder::decode(const RecordingFrame& frame) {
  if (content_size(frame.marker) > limit_.tick_bytes()) {
    limit_.refuse(name_ + ": the frame at byte " + std::to_string(frame.offset));
  }
  ZSTD_DCtx_reset(zstd_.get(), ZSTD_reset_session_only);
  EntrySplitter splitter{frame.marker};
  const std::uint64_t end = std::min(frame.end(), size_);
  for (std::uint64_t offset = frame.data_offset; offset < end;) {
    const std::string chunk = read(offset, std::min<std::uint64_t>(scratch_.size(), end - offset));
    offset += chunk.size();
    ZSTD_inBuffer in{chunk.data(), chunk.size(), 0};
    ZSTD_outBuffer out{scratch_.data(), scratch_.size(), 0};
    do {
      out.pos = 0;
      const std::size_t wanted = ZSTD_decompressStream(zstd_.get(), &out, &in);
      if (ZSTD_isError(wanted) != 0 || !splitter.add({scratch_.data(), out.pos})) {
        return std::nullopt;
      }
      if (wanted == 0) {
        if (!splitter.full() || in.pos != in.size || offset != frame.end()) return std::nullopt;
        return splitter.take();
      }
    } while (in.pos < in.size || out.pos == out.size);
  }
  if (end == frame.end()) return std::nullopt;
  return splitter.take();
}

}  // namespace tickwire::detail
