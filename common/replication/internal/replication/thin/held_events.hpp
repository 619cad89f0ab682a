#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "replication/send/tick_writer.hpp"

namespace tickwire::detail {

/// The events of several ticks, for the one delta that covers them.
class HeldEvents {
 public:
  /// `field` is as `put_event` makes it. Ticks must not fall.
  void add(std::uint64_t tick, std::string_view field);
  void clear();
  std::size_t bytes() const { return bytes_; }

  /// Adds them all to the delta of `tick`, each with its age.
  void write(std::uint64_t tick, TickWriter& out) const;
  /// Adds only those that were sent in `tick`.
  void write_only(std::uint64_t tick, TickWriter& out) const;
  void append_to(HeldEvents& other) const;

 private:
  /// Events of one tick, and few enough for one frame.
  struct Batch {
    std::uint64_t tick;
    std::string fields;
  };

  std::vector<Batch> batches_;
  std::size_t bytes_ = 0;
};

}  // namespace tickwire::detail
