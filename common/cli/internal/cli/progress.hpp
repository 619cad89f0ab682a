#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

namespace tickwire::detail {

/// Whether a person is looking at `stream`.
bool is_terminal(std::FILE* stream);

/// One line that shows how far long work has come. It appears only on a terminal, only once the
/// work has taken a moment, and is gone when this is destroyed.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  /// With a `total` of 0 it shows a count instead of a percentage.
  Progress(const std::string& label, std::uint64_t total, std::FILE* stream = stderr);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Cheap enough to call on every tick.
  void update(std::uint64_t done, Clock::time_point now = Clock::now());
  /// Erases the line until a later update. Call it before printing anything else.
  void clear();

 private:
  std::string label_;
  std::uint64_t total_;
  std::FILE* terminal_;
  Clock::time_point next_draw_;
  std::size_t width_ = 0;
};

}  // namespace tickwire::detail
