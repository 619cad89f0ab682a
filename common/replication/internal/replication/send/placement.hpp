#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "replication/send/heir_viewers.hpp"
#include "replication/send/routes.hpp"
#include "replication/send/visibility.hpp"

namespace tickwire::detail {

/// Works out which groups an entity belongs in, from its audience, owner and position.
class Placement {
 public:
  /// In place of the cell of an entity that has an ancestor's, so its own position means nothing.
  static constexpr Cell borrowed{std::numeric_limits<std::int32_t>::max(), 0};

  /// Throws if there is a grid but no replicated component has a position.
  Placement(Registry& registry, const Routes& routes, VisibilityRules rules);

  const std::optional<Grid>& grid() const { return rules_.grid; }
  const Visibility& visibility() const { return visibility_; }
  /// Of a living entity, between `find_movers` and the next change of the registry.
  Exposure exposure(EntityId id) { return visibility_.exposure(id, &ancestors_); }
  /// The key of an entity's main group, given the cell that its anchor is in.
  GroupKey main_key(EntityId id, Exposure exposure, Cell current) const;
  /// The key of the group of its owner-only components.
  GroupKey owner_key(EntityId id, Cell cell) const;

  /// Appends the entities whose keys `changes` may have changed. `cells` has the present cell
  /// of each entity, by index, as far as it goes.
  void find_movers(const Changes& changes, std::span<const Cell> cells,
                   std::vector<EntityId>& movers);

 private:
  struct Positions {
    TypeNumber type;
    const Pool* pool;
  };

  /// Appends the children of the movers from `first` on, and theirs, and if asked their heirs.
  void add_followers(std::size_t first, bool heirs, std::vector<EntityId>& movers) const;
  void refresh_prefabs(std::size_t first, std::vector<EntityId>& movers);
  void find_strays(const Positions& positions, std::span<const std::uint32_t> indices,
                   std::span<const Cell> cells, std::vector<EntityId>& movers);

  const Registry& registry_;
  const Routes& routes_;
  VisibilityRules rules_;
  Visibility visibility_;
  Visibility::Ancestors ancestors_;
  HeirViewers heir_viewers_{registry_, visibility_};
  std::vector<Positions> positions_;
  const Pool* audiences_;
  const Pool* owners_;
  std::vector<std::int64_t> lanes_;
};

}  // namespace tickwire::detail
