// Who may see what, as docs/guides/visibility.md states it. It checks the replicator, so it takes
// nothing from that: it has no groups, no cells and no memory, and reads the registry afresh.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "schema/typed/encoder.hpp"
#include "server/live/live_room.hpp"

namespace tickwire::detail {

/// What one player is due, of a room as it is now.
class SightRule {
 public:
  enum class Verdict {
    hidden,
    /// Beyond the view's radius, but near enough for a grid to send it.
    either,
    shown,
  };

  /// The registry must outlast it, unchanged.
  SightRule(const Registry& registry, const LocalSchema& schema, PlayerId player, Sight sight);

  Verdict verdict(ConstEntity entity) const;
  /// Whether the values of an entity that it has may be those of an earlier tick, for being far.
  bool may_be_old(ConstEntity entity, std::uint64_t tick) const;
  /// Whether it gets the owner-only components of that entity.
  bool owns(ConstEntity entity) const;

 private:
  struct Place {
    double x;
    double y;
  };

  void find_prefabs();
  bool sees_team(Team team) const;
  std::optional<ConstEntity> parent_of(ConstEntity entity) const;
  bool is_in_audience_of(ConstEntity entity) const;
  std::optional<Place> own_place_of(EntityId id) const;
  std::optional<Place> place_of(EntityId id) const;
  Verdict by_distance(Place place) const;

  const Registry& registry_;
  LocalSchema schema_;
  PlayerId player_;
  Sight sight_;
  std::vector<std::pair<const LocalType*, Encoder>> positions_;
  std::vector<Place> viewpoints_;
  std::set<EntityId> prefabs_;
  // Those with an heir whose audience it is in.
  std::set<EntityId> needed_prefabs_;
};

}  // namespace tickwire::detail
