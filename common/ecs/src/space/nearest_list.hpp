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
class NearestList {
 public:
  struct Hit {
    double squared_distance;
    std::uint32_t number;

    friend bool operator<(const Hit& a, const Hit& b) {
      return a.squared_distance <= b.squared_distance &&
             (a.squared_distance < b.squared_distance || a.number < b.number);
    }
  };

  /// `count` is not 0.
  NearestList(std::size_t count, double radius)
      : count_(count), limit_{radius * radius, ~std::uint32_t{0}} {
    ordered_[0] = {-1, 0};
  }

  double reach() const { return limit_.squared_distance; }
  bool wants(double squared_distance, std::uint32_t number) const {
    return Hit{squared_distance, number} < limit_;
  }
  /// For one that it wants.
  void add(const Hit hit) {
    if (count_ > few) [[unlikely]]
      return gather(hit);
    size_ += size_ < count_ ? 1 : 0;
    Hit* place = &ordered_[size_];
    for (; hit < place[-1]; --place) *place = place[-1];
    *place = hit;
    if (size_ == count_) limit_ = ordered_[size_];
  }
  /// The nearest first.
  std::span<const Hit> finish() {
    if (count_ <= few) return std::span(ordered_).subspan(1, size_);
    if (gathered_.size() > count_) trim();
    std::sort(gathered_.begin(), gathered_.end());
    return {gathered_.data(), gathered_.size()};
  }

 private:
  // Up to this many are kept in order. More are gathered, and now and then cut down.
  static constexpr std::size_t few = 32;

  void gather(const Hit& hit) {
    gathered_.push_back(hit);
    if (gathered_.size() / 2 >= count_) trim();
  }
  void trim() {
    std::nth_element(gathered_.begin(), gathered_.begin() + static_cast<std::ptrdiff_t>(count_ - 1),
                     gathered_.end());
    gathered_.resize(count_);
    limit_ = gathered_.back();
  }

  std::size_t count_;
  Hit limit_;
  std::size_t size_ = 0;
  // After one that is nearer than any.
  std::array<Hit, few + 1> ordered_;
  boost::container::small_vector<Hit, few> gathered_;
};

}  // namespace tickwire::detail
