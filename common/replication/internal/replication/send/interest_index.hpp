#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <span>
#include <vector>

#include "replication/send/interest.hpp"

namespace tickwire::detail {

/// Finds things by who sees them. The cost follows what a viewer sees, and not how much there is.
template <class Thing>
class InterestIndex {
 public:
  bool empty() const { return by_member_.empty(); }
  void clear() { by_member_.clear(); }

  void add(const GroupKey& key, Thing thing) {
    for (const Member member : key.audience) {
      Seen& seen = by_member_[member];
      (key.cell == Cell() ? seen.anywhere : seen.cells[key.cell]).push_back(thing);
    }
  }
  void remove(const GroupKey& key, Thing thing) {
    for (const Member member : key.audience) {
      auto& [anywhere, cells] = by_member_.at(member);
      Things& things = key.cell == Cell() ? anywhere : cells.at(key.cell);
      *std::ranges::find(things, thing) = things.back();
      things.pop_back();
      if (things.empty()) cells.erase(key.cell);
      if (anywhere.empty() && cells.empty()) by_member_.erase(member);
    }
  }

  /// Appends what any of the `members` sees in `region`, each once and in order. Null stands for
  /// everywhere.
  void find(std::span<const Member> members, const Region* region, std::vector<Thing>& out) const {
    const auto first = static_cast<std::ptrdiff_t>(out.size());
    const double area = region != nullptr ? region->area() : 0;
    for (const Member member : members) {
      const auto seen = by_member_.find(member);
      if (seen == by_member_.end()) continue;
      const auto& [anywhere, cells] = seen->second;
      out.insert(out.end(), anywhere.begin(), anywhere.end());
      if (region != nullptr && area < static_cast<double>(cells.size())) {
        look_up(cells, *region, out);
        continue;
      }
      for (const auto& [cell, things] : cells) {
        if (region == nullptr || region->contains(cell)) {
          out.insert(out.end(), things.begin(), things.end());
        }
      }
    }
    std::ranges::sort(out.begin() + first, out.end());
    out.erase(std::unique(out.begin() + first, out.end()), out.end());
  }

 private:
  using Things = boost::container::small_vector<Thing, 2>;
  using Cells = boost::unordered_flat_map<Cell, Things>;
  struct Seen {
    /// Those without a cell. Most players and teams have no others, and so need no map.
    Things anywhere;
    Cells cells;
  };

  static void look_up(const Cells& cells, const Region& region, std::vector<Thing>& out) {
    for (const CellRange& range : region.ranges()) {
      if (range == CellRange()) continue;
      for (std::int32_t y = range.low.y; y <= range.high.y; ++y) {
        for (std::int32_t x = range.low.x; x <= range.high.x; ++x) {
          const auto found = cells.find({x, y});
          if (found == cells.end()) continue;
          out.insert(out.end(), found->second.begin(), found->second.end());
        }
      }
    }
  }

  boost::unordered_flat_map<Member, Seen> by_member_;
};

}  // namespace tickwire::detail
