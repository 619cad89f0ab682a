#include "replication/send/cells.hpp"

#include <vector>

namespace tickwire::detail {
namespace {

constexpr std::size_t few_ranges = 8;

bool any_contains(std::span<const CellRange> ranges, Cell cell) {
  return std::ranges::any_of(ranges, [&](const CellRange& range) { return range.contains(cell); });
}

}  // namespace

// The ranges are halved again and again, each time across their longer side. Node 1 is all of them,
// and the halves of node n are 2n and 2n + 1.
// NOLINTBEGIN(misc-no-recursion): to the logarithm of their number.
struct Region::Tree {
  explicit Tree(std::span<const CellRange> all) : ranges(all.begin(), all.end()) {
    split(1, ranges);
  }

  void split(std::size_t node, std::span<CellRange> part) {
    CellRange around = part.front();
    for (const auto& [low, high] : part) {
      around = {{std::min(around.low.x, low.x), std::min(around.low.y, low.y)},
                {std::max(around.high.x, high.x), std::max(around.high.y, high.y)}};
    }
    bounds.resize(std::max(bounds.size(), node + 1));
    bounds[node] = around;
    if (part.size() <= few_ranges) return;
    const bool is_wide =
        std::int64_t{around.high.x} - around.low.x > std::int64_t{around.high.y} - around.low.y;
    const std::size_t half = part.size() / 2;
    std::ranges::nth_element(
        part, part.begin() + static_cast<std::ptrdiff_t>(half), {},
        [&](const CellRange& range) { return is_wide ? range.low.x : range.low.y; });
    split(2 * node, part.first(half));
    split(2 * node + 1, part.subspan(half));
  }

  bool contains(Cell cell, std::size_t node, std::span<const CellRange> part) const {
    if (!bounds[node].contains(cell)) return false;
    if (part.size() <= few_ranges) return any_contains(part, cell);
    const std::size_t half = part.size() / 2;
    return contains(cell, 2 * node, part.first(half)) ||
           contains(cell, 2 * node + 1, part.subspan(half));
  }

  std::vector<CellRange> ranges;
  std::vector<CellRange> bounds;
};
// NOLINTEND(misc-no-recursion)

Region::Region(std::span<const CellRange> ranges) : ranges_(ranges.begin(), ranges.end()) {
  if (ranges.size() <= few_ranges) return;
  // Those of viewpoints that are nowhere lie far from all others, and would hide the longer side.
  std::vector<CellRange> somewhere(ranges.begin(), ranges.end());
  std::erase(somewhere, CellRange());
  if (somewhere.empty()) somewhere.emplace_back();
  tree_ = std::make_shared<Tree>(somewhere);
}

double Region::area() const {
  double sum = 0;
  for (const CellRange& range : ranges_) sum += range.area();
  return sum;
}

bool Region::contains(Cell cell) const {
  if (cell == Cell()) return true;
  return tree_ ? tree_->contains(cell, 1, tree_->ranges) : any_contains(ranges(), cell);
}

}  // namespace tickwire::detail
