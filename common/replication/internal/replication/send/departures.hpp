#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <span>

#include "replication/send/channel.hpp"

namespace tickwire::detail {

/// The entities that have left a channel in this tick, as its readers last had them. A reader who
/// finds one of them in another channel needs only to be told what has changed.
class Departures {
 public:
  struct Copy {
    /// The channel that it left.
    const Channel* origin;
    /// In `group()`.
    Slot slot;
  };

  explicit Departures(WireSchema schema) : group_(0, std::move(schema)) {}

  /// For a new channel.
  Serial next_serial() { return ++serials_; }

  /// Forgets them all. Until the next call, it remembers others only if they are `wanted`.
  void begin_tick(bool wanted);
  /// Call it before this tick has changed the entity there.
  void remember(const Channel& channel, Slot slot);
  /// For a channel that a reader lets go, and whose entities it may find in others.
  void remember_all(const Channel& channel);

  bool empty() const { return group_.size() == 0; }
  std::span<const Copy> copies_of(EntityId id, Layer layer) const;
  const Group& group() const { return group_; }

 private:
  using Copies = boost::unordered_flat_map<EntityId, boost::container::small_vector<Copy, 2>,
                                           std::hash<EntityId>>;

  Serial serials_ = 0;
  bool wanted_ = false;
  Group group_;
  // By layer.
  std::array<Copies, 2> copies_;
  boost::unordered_flat_set<Serial> whole_;
};

}  // namespace tickwire::detail
