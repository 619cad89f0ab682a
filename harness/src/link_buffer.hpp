#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

#include "client/transport/client_transport.hpp"

namespace tickwire::detail {

/// The bytes that wait in front of a link, which carries them at a steady rate.
class LinkBuffer {
 public:
  bool empty() const { return bytes_.empty(); }
  void clear() { bytes_.clear(); }
  /// They come at the time up to which it has been drained.
  void add(std::string_view bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }

  /// Calls `pass(bytes, at)` for each packet that the link has carried by `now`. A rate of 0 is no
  /// limit.
  template <class Pass>
  void drain(std::size_t bytes_per_second, TimePoint now, const Pass& pass) {
    const auto rate = static_cast<double>(bytes_per_second);
    const auto packet_bytes = std::max<std::size_t>(bytes_per_second / packets_per_second, 1);
    while (!bytes_.empty()) {
      const std::size_t size = rate > 0 ? std::min(bytes_.size(), packet_bytes) : bytes_.size();
      const std::chrono::duration<double> time(rate > 0 ? static_cast<double>(size) / rate : 0);
      const TimePoint at = free_at_ + std::chrono::round<TimePoint::duration>(time);
      if (at > now) return;
      const auto end = bytes_.begin() + static_cast<std::ptrdiff_t>(size);
      pass(std::string(bytes_.begin(), end), free_at_ = at);
      bytes_.erase(bytes_.begin(), end);
    }
    free_at_ = std::max(free_at_, now);
  }

 private:
  static constexpr std::size_t packets_per_second = 200;

  std::deque<char> bytes_;
  TimePoint free_at_;
};

}  // namespace tickwire::detail
