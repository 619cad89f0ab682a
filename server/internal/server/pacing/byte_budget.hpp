#pragma once

#include <cstddef>
#include <cstdint>

#include "server/pacing/link_load.hpp"

namespace tickwire::detail {

/// A cap on a client's bytes, as a link of that rate would be: it owes the time that such a link
/// would still need.
class ByteBudget {
 public:
  /// 0 is no cap.
  void set_rate(std::size_t bytes_per_second) { rate_ = static_cast<double>(bytes_per_second); }
  bool is_set() const { return rate_ > 0; }

  /// `sent` counts all the bytes so far. The new ones have left since the last call.
  void charge(std::uint64_t sent, TimePoint now) {
    const double spent = static_cast<double>(sent - charged_);
    const double earned = rate_ * Seconds(now - charged_at_).count();
    debt_ = is_set() ? std::max(debt_ + spent - earned, 0.0) : 0;
    charged_ = sent;
    charged_at_ = now;
  }

  LinkLoad load() const {
    if (!is_set()) return {};
    return {Seconds(debt_ / rate_), Seconds(debt_ / rate_), rate_, rate_};
  }

 private:
  double rate_ = 0;
  double debt_ = 0;
  std::uint64_t charged_ = 0;
  TimePoint charged_at_;
};

}  // namespace tickwire::detail
