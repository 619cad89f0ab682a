#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "replication/send/interest.hpp"
#include "replication/state/view_time.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

/// Who could see what, at the end of a tick.
struct Sights {
  /// The key of the group that has an entity, or null.
  std::function<const GroupKey*(EntityId, Layer)> group_of;
  /// In order.
  std::vector<std::pair<PlayerId, const Viewer*>> viewers;
  std::uint64_t far_period = 1;
};

/// One component over the last ticks, and who could see it. From that it works out what a client
/// drew, by the rules of a View: with its precision, its rate, far cells and the client's stride.
class Past {
 public:
  struct Entry {
    EntityId id;
    /// Positions in the frame's lists.
    std::uint32_t group;
    std::uint32_t value;
    /// A digest of them.
    std::uint64_t relations;
  };
  struct Frame {
    std::vector<GroupKey> groups;
    /// In order of player, and of id.
    std::vector<std::pair<PlayerId, Viewer>> viewers;
    std::vector<Entry> entries;
    std::vector<ErasedObject> values;
  };

  /// `all` is the schema's form with every component. Throws if that lacks `type`.
  Past(const LocalSchema& client, const LocalSchema& all, const ComponentType& type,
       double tick_rate, double limit_seconds);

  const ComponentType& type() const { return *type_.type; }
  /// Its number in `all`.
  TypeNumber number() const { return type_.number; }
  /// One for each tick, up to that of the last `capture`.
  const std::deque<Frame>& frames() const { return frames_; }
  void restore(std::uint64_t tick, std::deque<Frame> frames);
  /// Call it for each tick, once that has been replicated.
  void capture(std::uint64_t tick, const Registry& registry, const Sights& sights);

  /// Calls `fn` for what the player had drawn at `seen`, as far as the limit allows.
  void visit(PlayerId player, std::optional<ViewTime> seen, std::optional<EntityId> only,
             const std::function<void(EntityId, const void*)>& fn) const;

 private:
  /// The ticks whose values a client blends at `time`. Past `to` it extrapolates.
  struct Samples {
    std::uint64_t from;
    std::uint64_t to;
    double time;
  };

  std::uint64_t first_tick() const { return last_tick_ + 1 - frames_.size(); }
  const Frame& frame_at(std::uint64_t tick) const;
  Samples samples_at(const ViewTime& seen, std::uint64_t far_period) const;
  /// Null unless the player saw that entity's component in that frame.
  static const Entry* seen_in(const Frame& frame, PlayerId player, EntityId id);
  ErasedObject as_sent(const Frame& frame, const Entry& entry) const;
  ErasedObject draw(PlayerId player, const ViewTime& seen, const Entry& entry,
                    Samples samples) const;

  LocalSchema schema_;
  const LocalType& type_;
  Layer layer_;
  // Unless the component is server-only.
  std::optional<std::pair<Encoder, Decoder>> rounding_;
  double tick_rate_;
  std::uint64_t limit_;
  std::uint64_t period_ = 1;
  std::uint64_t far_period_ = 1;
  std::uint64_t last_tick_ = 0;
  std::deque<Frame> frames_;
};

}  // namespace tickwire::detail
