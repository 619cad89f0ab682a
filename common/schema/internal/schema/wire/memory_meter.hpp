// Holds what a reader builds from untrusted bytes to a limit. docs/reference/limits.md lists the
// shares.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "tickwire/error.hpp"
#include "tickwire/key.hpp"
#include "tickwire/memory_limit.hpp"

namespace google::protobuf {
class MessageLite;
}

namespace tickwire::detail {

/// The input may be sound, but it is too large: to read it again would not help.
class OverMemoryLimit : public Error {
 public:
  using Error::Error;
};

/// One setting, and the bounds that follow from it.
class MemoryLimit {
 public:
  MemoryLimit() = default;
  /// Throws if it is less than 1 MiB.
  explicit MemoryLimit(std::size_t bytes);

  std::size_t bytes() const { return bytes_; }
  /// All the frames of one tick or snapshot.
  std::size_t tick_bytes() const { return bytes_ / 4; }
  /// One frame or value. Indexing its fields can take 16 times as much.
  std::size_t frame_bytes() const { return std::min(bytes_ / 16, std::size_t{1} << 30U); }
  /// Entity indices and slots are below this, since each sizes some arrays.
  std::size_t indices() const { return bytes_ / 256; }
  /// How many records one tick of a recording may be cut into.
  std::size_t records() const { return bytes_ / 2048; }
  /// So few bytes of protobuf are within the limit, whatever messages they stand for.
  std::size_t harmless_bytes() const { return bytes_ / 128; }

  [[noreturn]] void refuse(std::string_view what) const;
  void require(bool holds, const char* what) const {
    if (!holds) refuse(what);
  }
  /// Throws, before `message` is parsed from `bytes`, if that would take more than the limit.
  void require_parsable(std::string_view bytes, const google::protobuf::MessageLite& message) const;

 private:
  std::size_t bytes_ = default_memory_limit;
};

/// Watches something that grows and shrinks, and keeps no books on what is freed. Its owner says by
/// how much it may have grown, and it is measured only when that could have taken it past the
/// limit. So that measuring stays rare, it can get an eighth past the limit before it is refused.
class MemoryMeter {
 public:
  /// `what` names it in the refusal.
  MemoryMeter(MemoryLimit limit, const char* what)
      : limit_(limit), what_(what), credit_(limit.bytes()) {}

  const MemoryLimit& limit() const { return limit_; }

  template <class Measure>
  void charge(std::size_t most_bytes, const Measure& measure) {
    if (most_bytes <= credit_) [[likely]] {
      credit_ -= most_bytes;
      return;
    }
    const std::size_t used = measure();
    limit_.require(used <= limit_.bytes(), what_);
    credit_ = std::max(limit_.bytes() - used, limit_.bytes() / 8);
  }

 private:
  MemoryLimit limit_;
  const char* what_;
  std::size_t credit_;
};

/// About how many bytes a key owns.
std::size_t key_footprint(const Key& key);

}  // namespace tickwire::detail
