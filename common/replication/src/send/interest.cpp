#include "replication/send/interest.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>

namespace tickwire::detail {

std::int32_t Grid::coordinate(double position) const {
  constexpr double edge = 1 << 30;
  return static_cast<std::int32_t>(std::clamp(std::floor(position / size_), -edge, edge));
}

Cell Grid::cell_at(Point at, Cell current) const {
  if (std::isnan(at.x) || std::isnan(at.y)) return {};
  if (current != Cell() && keeps(current, at)) return current;
  return {coordinate(at.x), coordinate(at.y)};
}

CellRange Grid::cells_around(Point at, double radius, const CellRange& last) const {
  const double reach = radius + margin_;
  if (std::isnan(at.x - reach) || std::isnan(at.x + reach) || std::isnan(at.y - reach) ||
      std::isnan(at.y + reach)) {
    return {};
  }
  const auto edge = [&](double centre, double side, std::int32_t kept) {
    const std::int32_t needed = coordinate(centre + side * reach);
    return kept == needed || kept == coordinate(centre + side * (reach + margin_)) ? kept : needed;
  };
  return {{edge(at.x, -1, last.low.x), edge(at.y, -1, last.low.y)},
          {edge(at.x, 1, last.high.x), edge(at.y, 1, last.high.y)}};
}

void GroupKey::add(Member member) {
  const auto place = std::lower_bound(audience.begin(), audience.end(), member);
  if (place == audience.end() || *place != member) audience.insert(place, member);
}

void GroupKey::add(const Audience& members) {
  for (const Team team : members.teams) add(member_of(team));
  for (const PlayerId player : members.players) add(member_of(player));
}

void GroupKey::add(const Owner& owner) {
  if (owner.team) add(member_of(*owner.team));
  if (owner.player) add(member_of(*owner.player));
}

std::size_t hash_value(const GroupKey& key) {
  std::size_t seed = boost::hash_range(key.audience.begin(), key.audience.end());
  boost::hash_combine(seed, key.layer);
  boost::hash_combine(seed, key.cell.x);
  boost::hash_combine(seed, key.cell.y);
  return seed;
}

bool Viewer::sees(const GroupKey& key) const {
  if (sees_all) return true;
  const auto granted = [&](Member member) { return key.has(member); };
  return region.contains(key.cell) && std::ranges::any_of(members, granted);
}

bool Viewer::is_near(Cell cell) const { return sees_all || near_region.contains(cell); }

}  // namespace tickwire::detail
