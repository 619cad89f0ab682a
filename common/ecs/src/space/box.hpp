#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>

namespace tickwire::detail {

/// An axis-aligned box, with its edges.
template <std::size_t Dimensions>
struct Box {
  using Point = std::array<double, Dimensions>;

  Point low;
  Point high;

  static Box everything() { return from_to(-infinity, infinity); }
  /// It is infinitely far from every point, and takes the shape of the first thing that is added.
  static Box nothing() { return from_to(infinity, -infinity); }

  void add(const Box& other) {
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  bool overlaps(const Box& other) const {
    bool all = true;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      all &= other.high[axis] >= low[axis] && other.low[axis] <= high[axis];
    }
    return all;
  }
  bool contains(const Point& point) const { return overlaps({point, point}); }
  /// Whether it is inside, and not on an edge.
  bool surrounds(const Point& point) const {
    bool all = true;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      all &= point[axis] > low[axis] && point[axis] < high[axis];
    }
    return all;
  }
  /// It rounds as the distance to a point does, so it is never more than that to one inside.
  double squared_distance(const Point& point) const {
    double sum = 0;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      const double gap = std::max(std::min(point[axis], high[axis]), low[axis]) - point[axis];
      sum += gap * gap;
    }
    return sum;
  }
  std::size_t widest_axis() const {
    std::size_t widest = 0;
    for (std::size_t axis = 1; axis < Dimensions; ++axis) {
      if (high[axis] - low[axis] > high[widest] - low[widest]) widest = axis;
    }
    return widest;
  }

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  static Box from_to(double from, double to) {
    Box box;
    box.low.fill(from);
    box.high.fill(to);
    return box;
  }
};

}  // namespace tickwire::detail
