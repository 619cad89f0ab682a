#include "replication/send/send_queue.hpp"

#include <algorithm>
#include <array>

namespace tickwire::detail {
namespace {

// Small enough that the memory of a long backlog is returned as it is sent.
constexpr std::size_t piece_bytes = std::size_t{32} << 10U;

}  // namespace

void SendQueue::push(std::string_view bytes) {
  pushed_ += bytes.size();
  if (pieces_.empty()) pieces_.emplace_back();
  while (!bytes.empty()) {
    // A string that grew by itself would hold up to twice the bytes that the queue's cap counts.
    if (pieces_.back().bytes.size() == piece_bytes)
      pieces_.emplace_back().bytes.reserve(piece_bytes);
    std::string& last = pieces_.back().bytes;
    const std::string_view part = bytes.substr(0, piece_bytes - last.size());
    last += part;
    bytes.remove_prefix(part.size());
  }
}

void SendQueue::push(std::shared_ptr<const SharedFrames> shared) {
  // The extra 1 is counted as sent last, so an underestimate never makes the queue look empty.
  if (empty()) pieces_.clear();
  pushed_ += shared->weight + 1;
  pieces_.push_back({std::move(shared), {}});
}

std::vector<std::shared_ptr<const SharedFrames>> SendQueue::shared_since(
    std::uint64_t pushed) const {
  std::vector<std::shared_ptr<const SharedFrames>> found;
  std::uint64_t start = pushed_;
  for (auto piece = pieces_.rbegin(); piece != pieces_.rend(); ++piece) {
    if (start - pushed <= piece->bytes.size()) break;
    start -= piece->bytes.size();
    if (!piece->shared) continue;
    found.push_back(piece->shared);
    start -= piece->shared->weight + 1;
  }
  return found;
}

std::size_t SendQueue::peek(std::span<std::string_view> views) const {
  std::size_t used = 0;
  std::size_t frame = frame_;
  std::size_t offset = offset_;
  const auto show = [&](std::string_view bytes) {
    if (used < views.size() && bytes.size() > offset) views[used++] = bytes.substr(offset);
    offset = 0;
  };
  for (auto piece = pieces_.begin(); piece != pieces_.end() && used < views.size(); ++piece) {
    if (piece->shared) {
      if (!piece->shared->ready) break;
      const auto& frames = piece->shared->frames;
      for (; frame < frames.size() && used < views.size(); ++frame) show(frames[frame]);
    }
    show(piece->bytes);
    frame = 0;
  }
  return used;
}

void SendQueue::consume_shared(Piece& piece, std::size_t& count) {
  const SharedFrames& shared = *piece.shared;
  while (count > 0 && frame_ < shared.frames.size()) {
    const std::size_t taken = std::min(count, shared.frames[frame_].size() - offset_);
    const std::size_t credit = std::min(taken, shared.weight - credited_);
    count -= taken;
    offset_ += taken;
    credited_ += credit;
    sent_ += credit;
    if (offset_ == shared.frames[frame_].size()) {
      ++frame_;
      offset_ = 0;
    }
  }
  if (frame_ < shared.frames.size()) return;
  sent_ += shared.weight + 1 - credited_;
  frame_ = 0;
  credited_ = 0;
  piece.shared.reset();
}

void SendQueue::consume(std::size_t count) {
  sent_bytes_ += count;
  while (count > 0) {
    Piece& piece = pieces_.front();
    if (piece.shared) consume_shared(piece, count);
    if (piece.shared) return;
    const std::size_t taken = std::min(count, piece.bytes.size() - offset_);
    count -= taken;
    offset_ += taken;
    sent_ += taken;
    if (offset_ < piece.bytes.size()) return;
    offset_ = 0;
    // The last piece keeps its memory, so that a steady tick allocates nothing.
    if (pieces_.size() == 1 && piece.bytes.capacity() <= piece_bytes) {
      piece.bytes.clear();
    } else {
      pieces_.pop_front();
    }
  }
}

std::string SendQueue::take() {
  std::string bytes;
  std::array<std::string_view, 16> views;
  while (const std::size_t used = peek(views)) {
    const std::size_t before = bytes.size();
    for (std::size_t i = 0; i < used; ++i) bytes += views[i];
    consume(bytes.size() - before);
  }
  return bytes;
}

}  // namespace tickwire::detail
