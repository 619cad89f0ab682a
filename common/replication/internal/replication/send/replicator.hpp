// Keeps a registry's replicated state in groups, and encodes each group's delta once a tick.
//
// Births and deaths come from the registry's hooks, and all else from its write marks. Both only
// say where to look: what is sent is the difference between the registry and the groups, so only
// the net effect of a tick travels.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "replication/send/channel.hpp"
#include "replication/send/delta_encoder.hpp"
#include "replication/send/placement.hpp"
#include "replication/send/routes.hpp"

namespace tickwire::detail {

struct ReplicatorOptions {
  std::optional<Grid> grid;
  /// A group that changes sends a checksum once in this many ticks.
  std::uint32_t checksum_interval = 64;
};

class Replicator {
 public:
  /// Takes in all that `registry` holds. `schema` is of the client form.
  Replicator(Registry& registry, const LocalSchema& schema, const ReplicatorOptions& options = {});
  Replicator(const Replicator&) = delete;
  Replicator& operator=(const Replicator&) = delete;
  ~Replicator();

  /// Catches up with the registry, and leaves the delta of each channel in the given encodings.
  void update(Demand demand);

  Channels& channels() { return channels_; }
  const Placement& placement() const { return placement_; }
  std::span<const std::uint64_t> component_bytes() const { return encoder_.component_bytes(); }
  /// The key of the group that the last update gives an entity with this exposure. Without one,
  /// it is that of the group where clients have the entity, or else has no audience.
  GroupKey key_of(EntityId id, const std::optional<Exposure>& exposure) const;

 private:
  struct Location {
    static constexpr GroupId nowhere = ~GroupId{0};
    GroupId group = nowhere;
    Slot slot = 0;

    explicit operator bool() const { return group != nowhere; }
  };

  Location location_at(Layer layer, std::uint32_t index) const;
  Location location_of(Layer layer, EntityId id) const;
  Cell cell_of(EntityId id) const;
  template <class Visit>
  void visit_parts(EntityId id, Layer layer, const Visit& visit);
  bool has_parts(EntityId id, Layer layer);

  void settle(EntityId id);
  void move(EntityId id, Layer layer, const GroupKey& key);
  void leave(EntityId id, Layer layer, bool destroyed);
  bool write_part(Group& group, Slot slot, const Part& part, const void* object);
  void update_part(EntityId id, const Routes::Route& route, bool present, const void* object);
  void update_pool(const PoolChanges& change, const Routes::Route& route);
  void update_edges(const Changes& changes);
  void find_new_owner_parts(const Changes& changes);

  Registry& registry_;
  Routes routes_;
  Placement placement_;
  Channels channels_;
  DeltaEncoder encoder_;
  std::uint32_t checksum_interval_;
  std::uint64_t updates_ = 0;
  std::array<Hook, 2> hooks_;

  // By entity index. The cells repeat those of the groups, for the check of every moving entity.
  std::vector<Location> main_locations_;
  std::vector<Cell> cells_;
  boost::unordered_flat_map<std::uint32_t, Location> owner_locations_;
  // Entities that may belong somewhere else than they are: the newborn, and then the movers.
  std::vector<EntityId> unsettled_;
  std::vector<EntityId> dead_;
  std::vector<Pool*> pools_;
  std::string bytes_;
};

}  // namespace tickwire::detail
