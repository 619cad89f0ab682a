#pragma once

#include <algorithm>
#include <cstdint>

namespace tickwire::v1 {
class ViewTime;
}

namespace tickwire::detail {

/// How many ticks past its last one a client may draw.
inline double longest_extrapolation(double tick_rate) { return std::max(1.0, tick_rate / 10); }

/// The moment that a client has drawn, as v1::ViewTime.
struct ViewTime {
  std::uint64_t tick = 0;
  std::uint32_t stride = 1;
  float behind = 0;
  std::uint32_t later = 0;

  /// Makes sense of any message.
  static ViewTime from_proto(const v1::ViewTime& proto);
  void to_proto(v1::ViewTime& proto) const;

  double time() const { return static_cast<double>(tick) - behind; }
  /// The tick whose entities it shows.
  std::uint64_t shown_tick() const {
    return behind > 0 ? tick - std::min<std::uint64_t>(stride, tick) : tick;
  }
  /// The nearest moment that draws on no tick outside these two.
  ViewTime within(std::uint64_t first, std::uint64_t last, double tick_rate) const;
};

}  // namespace tickwire::detail
