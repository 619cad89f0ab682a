#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

namespace tickwire::detail {

/// A square of the grid. The default is no cell: in sight from anywhere.
struct Cell {
  std::int32_t x = std::numeric_limits<std::int32_t>::min();
  std::int32_t y = std::numeric_limits<std::int32_t>::min();

  friend bool operator==(Cell, Cell) = default;
  friend std::size_t hash_value(Cell cell) {
    return (std::uint64_t{static_cast<std::uint32_t>(cell.x)} << 32U) |
           static_cast<std::uint32_t>(cell.y);
  }
};

/// The cells from `low` to `high`, both included.
struct CellRange {
  Cell low;
  Cell high;

  bool contains(Cell cell) const {
    return cell.x >= low.x && cell.x <= high.x && cell.y >= low.y && cell.y <= high.y;
  }
  double area() const { return (high.x - 1.0 * low.x + 1) * (high.y - 1.0 * low.y + 1); }
  friend bool operator==(const CellRange&, const CellRange&) = default;
};

/// The cells of any number of ranges, which may overlap.
class Region {
 public:
  Region() = default;
  explicit Region(std::span<const CellRange> ranges);

  /// As they were given.
  std::span<const CellRange> ranges() const { return {ranges_.data(), ranges_.size()}; }
  /// The sum of the ranges' areas.
  double area() const;
  /// It takes about the logarithm of their number. Every region contains the default, no cell.
  bool contains(Cell cell) const;

  friend bool operator==(const Region& a, const Region& b) {
    return std::ranges::equal(a.ranges(), b.ranges());
  }

 private:
  struct Tree;

  boost::container::small_vector<CellRange, 1> ranges_;
  // Only if there are many.
  std::shared_ptr<const Tree> tree_;
};

}  // namespace tickwire::detail
