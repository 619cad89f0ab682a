// Keeps a registry's replicated state in groups, and encodes each group's delta once a tick.
//
// Births and deaths come from the registry's hooks, and all else from its write marks. Both only
// say where to look: what is sent is the difference between the registry and the groups, so only
// the net effect of a tick travels.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "replication/send/channels.hpp"
#include "replication/send/delta_encoder.hpp"
#include "replication/send/placement.hpp"
#include "replication/send/registry_rows.hpp"
#include "replication/send/routes.hpp"

namespace tickwire::detail {

struct ReplicatorOptions {
  VisibilityRules rules;
  /// A group that changes sends a checksum once in this many ticks.
  std::uint32_t checksum_interval = default_checksum_interval;
  /// The tick that the registry is at, and the ticks a second. They say when samples are due.
  std::uint64_t tick = 0;
  double tick_rate = 0;
  /// Whether the game's adapters may be called from several threads at once.
  bool shares_adapters = false;
};

/// The formats that somebody is receiving.
struct Demand {
  /// Of the channels that are for everyone, and of excerpts.
  Formats clients;
  /// Of all channels.
  Formats whole;
  /// No tick will follow, so every sample is due.
  bool last = false;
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

  /// Brings channels up to date, and encodes their deltas in the `formats_of` each. `update` does
  /// so for its own channels.
  void encode_excerpts(std::span<Channel* const> channels, const RowSource& source,
                       const std::function<Formats(const Channel&)>& formats_of);

  /// That of the last update.
  std::uint64_t tick() const { return first_tick_ + updates_ - 1; }
  const Resting& resting() const { return resting_; }

  const WireSchema& schema() const { return routes_.schema().wire(); }
  const Channels& channels() const { return channels_; }
  Departures& departures() { return departures_; }
  /// The channel and slot of an entity. The channel is null if it is not in that layer.
  std::pair<const Channel*, Slot> locate(EntityId id, Layer layer) const;
  const Placement& placement() const { return placement_; }
  std::span<std::uint64_t> component_bits() const { return encoder_.component_bits(); }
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

  /// One that is not `for_clients` is there for excerpts to follow, and rests no component.
  void add_to_encoder(Channel& channel, Formats formats, bool for_clients);
  void settle(EntityId id);
  void move(EntityId id, Layer layer, const GroupKey& key);
  void enter(EntityId id, Channel& channel, Slot slot);
  void leave(EntityId id, Layer layer, bool destroyed);
  /// Leaves a component's lanes in `lanes_`, and the bytes that a part keeps in `bytes_`.
  void read_part(const Part& part, const void* object);
  void update_part(EntityId id, const Routes::Route& route, bool present, const void* object);
  void update_pool(const PoolChanges& change, const Routes::Route& route);
  void mark_tables(const Routes::Route& route);
  void mark_rows(std::span<const std::uint32_t> indices, const Routes::Route& route);
  void update_edges(const Changes& changes);
  void find_new_owner_parts(const Changes& changes);

  Registry& registry_;
  Routes routes_;
  Placement placement_;
  Departures departures_;
  Channels channels_;
  RegistryRows rows_{routes_};
  DeltaEncoder encoder_;
  // For reading the registry. Null if only this thread may.
  Workers* workers_;
  std::uint32_t checksum_interval_;
  std::uint64_t first_tick_;
  std::uint64_t updates_ = 0;
  // Of each type that does not go out on every tick.
  std::vector<std::pair<TypeNumber, std::uint64_t>> periods_;
  Resting resting_;
  std::array<Hook, 2> hooks_;

  // By entity index. The cells repeat those of the groups, for the check of every moving entity.
  std::vector<Location> main_locations_;
  std::vector<Cell> cells_;
  boost::unordered_flat_map<std::uint32_t, Location> owner_locations_;
  // Entities that may belong somewhere else than they are: the newborn, and then the movers.
  std::vector<EntityId> unsettled_;
  std::vector<EntityId> dead_;
  std::vector<Pool*> pools_;
  std::array<std::int64_t, max_lanes> lanes_{};
  std::string bytes_;
};

}  // namespace tickwire::detail
