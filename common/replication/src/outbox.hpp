#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::detail {

/// Whole frames that many clients share. Another thread may still be encoding them.
struct Parcel {
  /// Not to be read until `ready`.
  std::vector<std::string> frames;
  /// What it counts for in a queue: its size, or an estimate made before it was encoded.
  std::size_t weight = 0;
  std::atomic<bool> ready = false;
};

/// The bytes that wait to be sent to one client. Small things are copied in, large ones shared.
class Outbox {
 public:
  void push(std::string_view bytes);
  void push(std::shared_ptr<const Parcel> parcel);

  /// Counts of the bytes ever pushed and sent, in which a parcel counts for its weight.
  std::uint64_t pushed() const { return pushed_; }
  std::uint64_t sent() const { return sent_; }
  bool empty() const { return pushed_ == sent_; }

  /// Fills `views` with the next bytes, up to a parcel that is not ready, and returns how many
  /// views it used. They are valid until the outbox is changed.
  std::size_t peek(std::span<std::string_view> views) const;
  /// Drops bytes that `peek` has shown.
  void consume(std::size_t count);
  /// Consumes and returns all that `peek` would show.
  std::string take();

 private:
  // A parcel, if there is one, and then bytes.
  struct Piece {
    std::shared_ptr<const Parcel> parcel;
    std::string bytes;
  };

  void consume_parcel(Piece& piece, std::size_t& count);

  std::deque<Piece> pieces_;
  // How far the first piece has been sent.
  std::size_t frame_ = 0;
  std::size_t offset_ = 0;
  std::size_t credited_ = 0;
  std::uint64_t pushed_ = 0;
  std::uint64_t sent_ = 0;
};

}  // namespace tickwire::detail
