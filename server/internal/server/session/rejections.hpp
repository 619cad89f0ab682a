#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <string>

namespace tickwire::detail {

/// A player may have this many commands unanswered, and the room remembers as many rejections that
/// the client has not confirmed.
inline constexpr std::size_t command_window = 1024;

/// The last `command_window` rejections that a client has not confirmed. They outlast a connection,
/// so consecutive commands with one reason, which is what a flood leaves, are kept as one run.
class Rejections {
 public:
  /// `sequence` must be above all that were added before.
  void add(std::uint64_t sequence, const std::string& reason);
  /// Forgets those up to this number.
  void confirm(std::uint64_t sequence);

  /// Calls `fn(sequence, reason)` for each one above `after`, in order.
  template <class Fn>
  void each_after(std::uint64_t after, const Fn& fn) const {
    auto run = runs_.end();
    while (run != runs_.begin() && std::prev(run)->last > after) --run;
    for (; run != runs_.end(); ++run) {
      for (std::uint64_t before = std::max(run->first - 1, after); before < run->last; ++before) {
        fn(before + 1, run->reason);
      }
    }
  }

 private:
  struct Run {
    std::uint64_t first;
    std::uint64_t last;
    std::string reason;
  };

  std::list<Run> runs_;
  std::size_t count_ = 0;
};

}  // namespace tickwire::detail
