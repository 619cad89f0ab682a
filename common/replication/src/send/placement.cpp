#include "replication/send/placement.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>

namespace tickwire::detail {
namespace {

// It spares most entities a division. The cell's margin allows for how the product rounds.
bool is_well_inside(std::int32_t cell, std::int64_t lane, double cells_per_step) {
  const double within = static_cast<double>(lane) * cells_per_step - cell;
  return within > 0 && within < 1 && cell != Cell().x && Precision::counts_steps(lane);
}

}  // namespace

Placement::Placement(Registry& registry, const Routes& routes, VisibilityRules rules)
    : registry_(registry),
      routes_(routes),
      rules_(std::move(rules)),
      visibility_(registry, routes.schema(), rules_),
      audiences_(&Access::pool(registry, component_type<Audience>())),
      owners_(&Access::pool(registry, component_type<Owner>())) {
  for (const LocalType& type : routes.schema().types()) {
    if (grid() && routes.schema().wire().types()[type.number].position) {
      positions_.push_back({type.number, &routes.pool({type.number, {}, {}})});
    }
  }
  if (grid() && positions_.empty()) {
    throw Error("the grid needs a replicated component that is declared with position()");
  }
  std::vector<EntityId> all = Access::entities(registry);
  refresh_prefabs(0, all);
}

GroupKey Placement::main_key(EntityId id, Exposure exposure, Cell current) const {
  if (exposure.follows_heirs) heir_viewers_.add_to(exposure.key, id);
  if (exposure.key.is_public()) exposure.key.audience.resize(1);
  if (exposure.position) exposure.key.cell = rules_.grid->cell_at(*exposure.position, current);
  return std::move(exposure.key);
}

GroupKey Placement::owner_key(EntityId id, Cell cell) const {
  GroupKey key{Layer::owner, cell, {}};
  if (const auto* owner = registry_.get(id).try_get<Owner>()) key.add(*owner);
  return key;
}

void Placement::find_movers(const Changes& changes, std::span<const Cell> cells,
                            std::vector<EntityId>& movers) {
  if (!ancestors_.empty()) ancestors_ = {};
  const std::size_t first = movers.size();
  const auto written = [](const PoolChanges& change) {
    return change.all_written ? change.pool->entities() : change.written;
  };
  for (const PoolChanges& change : changes.pools) {
    if (change.pool != audiences_ && change.pool != owners_) continue;
    for (const std::uint32_t index : written(change)) {
      movers.push_back(Access::id_at(registry_, index));
    }
    movers.insert(movers.end(), change.removed.begin(), change.removed.end());
  }
  for (const RelationChange& change : changes.relations) {
    if (change.tag == is_a || std::ranges::count(rules_.follows, change.tag) != 0) {
      movers.push_back(change.origin);
    }
  }
  add_followers(first, true, movers);
  refresh_prefabs(first, movers);

  const std::size_t first_stray = movers.size();
  for (const RelationChange& change : changes.relations) {
    if (change.tag == is_a) movers.push_back(change.target);
  }
  for (const PoolChanges& change : changes.pools) {
    const auto positions = std::ranges::find(positions_, change.pool, &Positions::pool);
    if (positions == positions_.end()) continue;
    find_strays(*positions, written(change), cells, movers);
    movers.insert(movers.end(), change.removed.begin(), change.removed.end());
  }
  if (!rules_.follows.empty()) add_followers(first_stray, false, movers);
}

void Placement::add_followers(std::size_t first, bool heirs, std::vector<EntityId>& movers) const {
  boost::unordered_flat_set<EntityId, std::hash<EntityId>> expanded;
  for (std::size_t i = first; i < movers.size(); ++i) {
    const EntityId id = movers[i];
    const bool has_heirs = heirs && Access::has_instances(registry_, id);
    const bool may_have_children = !rules_.follows.empty() && registry_.find(id);
    if (!(has_heirs || may_have_children) || !expanded.insert(id).second) continue;
    const auto add = [&](const Key& tag) {
      for (const ConstEntity origin : registry_.get(id).origins(tag)) movers.push_back(origin.id());
    };
    if (has_heirs) add(is_a);
    std::ranges::for_each(rules_.follows, add);
  }
}

void Placement::refresh_prefabs(std::size_t first, std::vector<EntityId>& movers) {
  for (std::size_t i = first; i < movers.size(); ++i)
    heir_viewers_.refresh(movers[i], ancestors_, movers);
}

void Placement::find_strays(const Positions& positions, std::span<const std::uint32_t> indices,
                            std::span<const Cell> cells, std::vector<EntityId>& movers) {
  constexpr std::size_t batch = 256;
  const WireType& type = routes_.schema().wire().types()[positions.type];
  const std::size_t width = type.lanes.size();
  const auto [x_lane, y_lane] = *type.position;
  const Scalar x = type.lanes[x_lane];
  const Scalar y = type.lanes[y_lane];
  const Grid grid = *rules_.grid;
  const double cells_per_x = x.precision.step() / grid.cell_size();
  const double cells_per_y = y.precision.step() / grid.cell_size();
  lanes_.resize(batch * width);
  std::array<const void*, batch> objects;
  for (; !indices.empty(); indices = indices.subspan(std::min(batch, indices.size()))) {
    const std::size_t count = std::min(batch, indices.size());
    for (std::size_t i = 0; i < count; ++i) objects[i] = positions.pool->find(indices[i]);
    routes_.encoder(positions.type).read_lanes(objects.data(), count, lanes_.data());
    for (std::size_t i = 0; i < count; ++i) {
      const Cell cell = indices[i] < cells.size() ? cells[indices[i]] : Cell();
      if (cell == borrowed) continue;
      const std::int64_t* row = &lanes_[i * width];
      if (is_well_inside(cell.x, row[x_lane], cells_per_x) &&
          is_well_inside(cell.y, row[y_lane], cells_per_y))
        continue;
      if (cell == Cell() ||
          !grid.keeps(cell, {x.to_double(row[x_lane]), y.to_double(row[y_lane])})) {
        movers.push_back(Access::id_at(registry_, indices[i]));
      }
    }
  }
}

}  // namespace tickwire::detail
