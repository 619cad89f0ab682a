#include "file/recording_encoder.hpp"

#include <xxhash.h>

#include <new>
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// Ticks share a frame up to this size, which is what a reader holds at once.
constexpr std::size_t shared_frame_content = std::size_t{4} << 20;

std::size_t checked_compression(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw Error{std::string{"zstd: "} + ZSTD_getErrorName(result)};
  return result;
}

}  // namespace

RecordingEncoder::RecordingEncoder(RecordingOutput& output, std::string_view preamble)
    : output_(output),
      zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      hash_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }),
      scratch_(ZSTD_CStreamOutSize(), '\0') {
  if (!zstd_ || !hash_) throw std::bad_alloc{};
  checked_compression(ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_checksumFlag, 1));
  checked_compression(
      ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_windowLog, container::max_window_log));
  write(container::signature());
  add_entry(v1::FrameMarker::KIND_PREAMBLE, 0, preamble);
  const std::uint32_t seed = marker_.checksums(0);
  end_frame();
  seed_ = seed;
}

void RecordingEncoder::add_tick(std::uint64_t tick, std::string_view records) {
  if (content_size_ + records.size() > shared_frame_content ||
      open_ticks() == container::max_frame_entries) {
    end_frame();
  }
  add_entry(v1::FrameMarker::KIND_TICKS, tick, records);
}

void RecordingEncoder::add_keyframe(std::uint64_t tick, KeyframeUse use,
                                    const RecordingWriter::Producer& produce) {
  end_frame();
  add_entry(
      use == KeyframeUse::needed ? v1::FrameMarker::KIND_SNAPSHOT : v1::FrameMarker::KIND_KEYFRAME,
      tick, produce);
  end_frame();
}

void RecordingEncoder::end_file(std::string_view last_records) {
  end_frame();
  add_entry(v1::FrameMarker::KIND_ENDING, 0, last_records);
  end_frame();
  write(container::seal(container::index_magic, index_, seed_));
}

void RecordingEncoder::add_entry(v1::FrameMarker::Kind kind, std::uint64_t tick,
                                 std::string_view records) {
  add_entry(kind, tick, [records](const RecordingWriter::Sink& sink) { sink(records); });
}

void RecordingEncoder::add_entry(v1::FrameMarker::Kind kind, std::uint64_t tick,
                                 const RecordingWriter::Producer& produce) {
  const std::size_t start = content_size_;
  XXH3_64bits_reset(hash_.get());
  produce([&](std::string_view piece) {
    content_size_ += piece.size();
    if (content_size_ > container::max_frame_content) {
      throw Error{"tick " + std::to_string(tick) + " is past the limit of 512 MiB"};
    }
    XXH3_64bits_update(hash_.get(), piece.data(), piece.size());
    compress(piece, ZSTD_e_continue);
  });
  compress({}, ZSTD_e_flush);
  marker_.set_kind(kind);
  marker_.add_tick_steps(tick - tick_);
  marker_.add_sizes(static_cast<std::uint32_t>(content_size_ - start));
  marker_.add_checksums(static_cast<std::uint32_t>(XXH3_64bits_digest(hash_.get())));
  tick_ = tick;
}

void RecordingEncoder::end_frame() {
  if (open_ticks() == 0) return;
  compress({}, ZSTD_e_end);
  marker_.set_size(frame_.size());
  marker_.set_ordinal(index_.tick_count());
  container::add_to_index(index_, marker_, offset_, open_ticks());
  // One write, so that a kill seldom leaves a marker without its frame.
  write(frame_.insert(0, container::seal(container::marker_magic, marker_, seed_)));
  marker_.Clear();
  frame_.clear();
  if (frame_.capacity() > 2 * shared_frame_content) frame_.shrink_to_fit();
  content_size_ = 0;
  tick_ = 0;
}

void RecordingEncoder::compress(std::string_view bytes, ZSTD_EndDirective directive) {
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  std::size_t unflushed = 0;
  do {
    ZSTD_outBuffer out{scratch_.data(), scratch_.size(), 0};
    unflushed = checked_compression(ZSTD_compressStream2(zstd_.get(), &out, &in, directive));
    frame_.append(scratch_, 0, out.pos);
  } while (in.pos < in.size || (directive != ZSTD_e_continue && unflushed != 0));
}

void RecordingEncoder::write(std::string_view bytes) {
  output_.write(bytes);
  offset_ += bytes.size();
}

}  // namespace tickwire::detail
