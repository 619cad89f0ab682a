#pragma once

#include <cstddef>
#include <optional>

#include "server/admission/rate_limit.hpp"
#include "tickwire/server_options.hpp"

namespace tickwire::detail {

/// Counts what one client's input costs, in bytes: against its rate, and against the slice that may
/// be handled before others get a turn.
class InputMeter {
 public:
  explicit InputMeter(const ServerLimits& limits) {
    const auto rate = static_cast<double>(limits.byte_rate);
    rate_.emplace(rate, (rate * seconds_saved) + static_cast<double>(limits.message_bytes));
  }

  void lift_rate() { rate_.reset(); }
  /// Adds to the rate, for messages that the server has asked for.
  void allow_for(double bytes_per_second) {
    if (rate_) rate_->raise(bytes_per_second);
  }
  void use_slices() { sliced_ = true; }

  /// False if that takes it over its rate.
  bool charge(std::size_t bytes, RateLimit::Time now) {
    slice_cost_ += bytes;
    return !rate_ || rate_->take(static_cast<double>(bytes), now);
  }
  void begin_slice() { slice_cost_ = 0; }
  bool slice_is_spent() const { return sliced_ && slice_cost_ >= slice_bytes; }

 private:
  static constexpr double seconds_saved = 4;
  static constexpr std::size_t slice_bytes = 8192;

  std::optional<RateLimit> rate_;
  std::size_t slice_cost_ = 0;
  bool sliced_ = false;
};

}  // namespace tickwire::detail
