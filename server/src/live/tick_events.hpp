#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "replication/send/interest_index.hpp"

namespace tickwire::detail {

/// The events of one tick, by who gets them.
class TickEvents {
 public:
  /// Forgets the last tick's. Each of the `count` must then be `set`, in any order.
  void begin_tick(std::size_t count) {
    fields_.assign(count, {});
    by_interest_.clear();
  }
  /// `field` is an encoded field of v1::Tick.
  void set(std::uint32_t number, std::string field, const GroupKey& audience) {
    fields_[number] = std::move(field);
    by_interest_.add(audience, number);
  }

  std::span<const std::string> fields() const { return fields_; }
  /// The numbers of those that a viewer gets, in order. They last until the next call.
  std::span<const std::uint32_t> seen_by(const Viewer& viewer) {
    found_.resize(viewer.sees_all ? fields_.size() : 0);
    std::iota(found_.begin(), found_.end(), 0U);
    if (!viewer.sees_all && !by_interest_.empty()) {
      by_interest_.find({viewer.members.data(), viewer.members.size()}, &viewer.region, found_);
    }
    return found_;
  }

 private:
  std::vector<std::string> fields_;
  InterestIndex<std::uint32_t> by_interest_;
  std::vector<std::uint32_t> found_;
};

}  // namespace tickwire::detail
