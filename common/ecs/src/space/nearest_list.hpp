#pragma once

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tickwire::detail {

/// Keeps the nearest of the points that it is offered. Of two that are equally near it prefers the
/// lower number, so the order of the offers makes no difference.
///
/// It gathers them, and now and then cuts the list down. To keep it in order would cost a few
/// mispredicted branches for each, which is more than all the rest of a search.
class NearestList {
 public:
  struct Hit {
    double squared_distance;
    std::uint32_t number;

    friend bool operator<(const Hit& a, const Hit& b) {
      return a.squared_distance < b.squared_distance ||
             (a.squared_distance == b.squared_distance && a.number < b.number);
    }
  };

  /// `count` is not 0.
  NearestList(std::size_t count, double radius)
      : count_(count), limit_{radius * radius, any_number} {
    smallest_.fill(limit_.squared_distance);
  }

  /// It wants nothing that is further than this.
  double reach() const { return limit_.squared_distance; }
  bool wants(double squared_distance, std::uint32_t number) const {
    return Hit{squared_distance, number} < limit_;
  }
  void add(const Hit& hit) {
    hits_.push_back(hit);
    if (count_ <= few) narrow(hit.squared_distance);
    if (hits_.size() / 2 >= std::max(count_, 2 * few)) trim();
  }
  /// The nearest first.
  std::span<const Hit> finish() {
    std::size_t kept = 0;
    for (const Hit hit : hits_) {
      hits_[kept] = hit;
      kept += hit.squared_distance <= reach() ? 1 : 0;
    }
    hits_.resize(kept);
    if (kept > few || !rank_few()) {
      if (kept > count_) trim();
      std::sort(hits_.begin(), hits_.end());
    }
    return {hits_.data(), std::min(hits_.size(), count_)};
  }

 private:
  static constexpr std::size_t few = 16;
  static constexpr std::uint32_t any_number = ~std::uint32_t{0};

  void narrow(double distance) {
    for (std::size_t i = count_ - 1; i > 0; --i) {
      smallest_[i] = std::max(smallest_[i - 1], std::min(smallest_[i], distance));
    }
    smallest_[0] = std::min(smallest_[0], distance);
    limit_.number = smallest_[count_ - 1] < reach() ? any_number : limit_.number;
    limit_.squared_distance = std::min(smallest_[count_ - 1], reach());
  }

  void trim() {
    std::nth_element(hits_.begin(), hits_.begin() + static_cast<std::ptrdiff_t>(count_ - 1),
                     hits_.end());
    hits_.resize(count_);
    limit_ = hits_.back();
  }

  // Sorts by counting the nearer ones. Returns false, with nothing done, if two are equally near.
  bool rank_few() {
    std::array<Hit, few> ranked;
    unsigned taken = 0;
    for (const Hit& hit : hits_) {
      unsigned rank = 0;
      for (const Hit& other : hits_) rank += other.squared_distance < hit.squared_distance ? 1 : 0;
      ranked[rank] = hit;
      taken |= 1U << rank;
    }
    if (taken + 1 != 1U << hits_.size()) return false;
    std::copy_n(ranked.begin(), hits_.size(), hits_.begin());
    return true;
  }

  std::size_t count_;
  Hit limit_;
  // If it wants few: the distances of the nearest so far, in order.
  std::array<double, few> smallest_;
  boost::container::small_vector<Hit, 4 * few> hits_;
};

}  // namespace tickwire::detail
