// Who receives what: the audience and cell of a group, and what a viewer is granted.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>

#include "replication/send/cells.hpp"
#include "replication/state/group.hpp"
#include "tickwire/audience.hpp"

namespace tickwire::detail {

/// Everyone, a team or a player.
using Member = std::uint64_t;

inline constexpr Member everyone = 0;
constexpr Member member_of(Team team) { return (Member{1} << 32U) | static_cast<Member>(team); }
constexpr Member member_of(PlayerId id) { return (Member{2} << 32U) | static_cast<Member>(id); }
/// Added to the audience of a far cell, to tell it from the original.
inline constexpr Member from_afar = Member{3} << 32U;
constexpr bool is_team(Member member) { return member >> 32U == 1; }

struct Point {
  double x;
  double y;
};

/// An entity keeps its cell until it is a margin outside, and a viewer keeps a cell until it is a
/// margin further away than it needs to be, so nothing flickers at a border.
class Grid {
 public:
  explicit Grid(double cell_size) : size_(cell_size), margin_(cell_size / 16) {}

  double cell_size() const { return size_; }
  bool keeps(Cell cell, Point at) const {
    return at.x >= cell.x * size_ - margin_ && at.x <= (cell.x + 1) * size_ + margin_ &&
           at.y >= cell.y * size_ - margin_ && at.y <= (cell.y + 1) * size_ + margin_;
  }
  /// The cell of an entity that was in `current`. A NaN has no cell.
  Cell cell_at(Point at, Cell current) const;
  /// Cells that hold every entity within `radius` of `at` on both axes, given the last answer.
  CellRange cells_around(Point at, double radius, const CellRange& last) const;

 private:
  std::int32_t coordinate(double position) const;

  double size_;
  double margin_;
};

/// What makes a group.
struct GroupKey {
  Layer layer = Layer::main;
  Cell cell;
  /// Sorted, without repeats.
  boost::container::small_vector<Member, 4> audience;

  bool is_public() const { return !audience.empty() && audience.front() == everyone; }
  bool has(Member member) const {
    return std::binary_search(audience.begin(), audience.end(), member);
  }

  /// These widen the audience, and keep it sorted.
  void add(Member member);
  void add(const Audience& members);
  void add(const Owner& owner);

  friend bool operator==(const GroupKey&, const GroupKey&) = default;
  friend std::size_t hash_value(const GroupKey& key);
};

/// What one player, or any spectator, is granted.
struct Viewer {
  bool sees_all = false;
  boost::container::small_vector<Member, 3> members;
  Region region;
  /// In a room with far cells: those that are not.
  Region near_region;

  bool sees(const GroupKey& key) const;
  bool is_near(Cell cell) const;
  friend bool operator==(const Viewer&, const Viewer&) = default;
};

}  // namespace tickwire::detail
