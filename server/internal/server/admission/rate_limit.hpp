#pragma once

#include <algorithm>
#include <chrono>

namespace tickwire::detail {

/// A token bucket that starts full. The time is passed in.
class RateLimit {
 public:
  using Time = std::chrono::steady_clock::time_point;

  RateLimit(double per_second, double most_saved)
      : per_second_(per_second), most_saved_(most_saved), saved_(most_saved) {}

  /// Below 0 while it is in debt.
  double saved(Time now) const {
    const std::chrono::duration<double> passed = std::max(now, at_) - at_;
    return std::min(most_saved_, saved_ + (per_second_ * passed.count()));
  }
  bool full(Time now) const { return saved(now) >= most_saved_; }

  void raise(double per_second) { per_second_ += per_second; }

  /// Takes `amount` even if that makes a debt.
  void spend(double amount, Time now) {
    saved_ = saved(now) - amount;
    at_ = std::max(now, at_);
  }
  /// Takes `amount` only if it is there.
  bool take(double amount, Time now) {
    if (saved(now) < amount) return false;
    spend(amount, now);
    return true;
  }

 private:
  double per_second_;
  double most_saved_;
  double saved_;
  Time at_;
};

}  // namespace tickwire::detail
