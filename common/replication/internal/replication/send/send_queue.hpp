#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecs/fetch_early.hpp"

namespace tickwire::detail {

/// Bytes that many clients share. Another thread may still be encoding them.
struct SharedFrames {
  /// Not to be read until `ready`.
  std::vector<std::string> frames;
  /// What it counts for in a queue: its size, or an estimate made before it was encoded.
  std::size_t weight = 0;
  std::atomic<bool> ready = false;
};

/// The bytes that wait to be sent to one client. Small things are copied in, large ones shared.
class SendQueue {
 public:
  void push(std::string_view bytes);
  void push(std::shared_ptr<const SharedFrames> shared);

  /// Counts of the bytes ever pushed and sent, in which shared frames count for their weight.
  std::uint64_t pushed() const { return pushed_; }
  std::uint64_t sent() const { return sent_; }
  /// The bytes that were really sent.
  std::uint64_t sent_bytes() const { return sent_bytes_; }
  bool empty() const { return pushed_ == sent_; }

  /// Starts to fetch where it keeps its last bytes, and a little later the bytes themselves.
  void fetch() const {
    if (!pieces_.empty()) fetch_early(&pieces_.back(), sizeof(Piece));
  }
  void fetch_bytes() const {
    if (!pieces_.empty()) fetch_early(pieces_.back().bytes.data(), 320);
  }

  /// The shared frames among what was pushed after that count. Nothing of that may have been sent.
  std::vector<std::shared_ptr<const SharedFrames>> shared_since(std::uint64_t pushed) const;

  /// Fills `views` with the next bytes, up to shared frames that are not ready, and returns how
  /// many views it used. They are valid until the queue is changed.
  std::size_t peek(std::span<std::string_view> views) const;
  /// Drops bytes that `peek` has shown.
  void consume(std::size_t count);
  /// Consumes and returns all that `peek` would show.
  std::string take();

 private:
  // Shared frames, if there are any, and then bytes.
  struct Piece {
    std::shared_ptr<const SharedFrames> shared;
    std::string bytes;
  };

  void consume_shared(Piece& piece, std::size_t& count);

  std::deque<Piece> pieces_;
  // How far the first piece has been sent.
  std::size_t frame_ = 0;
  std::size_t offset_ = 0;
  std::size_t credited_ = 0;
  std::uint64_t pushed_ = 0;
  std::uint64_t sent_ = 0;
  std::uint64_t sent_bytes_ = 0;
};

}  // namespace tickwire::detail
