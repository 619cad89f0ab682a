#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "replication/send/channels.hpp"
#include "replication/send/section_cache.hpp"

namespace tickwire::detail {

/// The channels that one reader has, under its numbers for them, and how they differ from those of
/// its last tick. It writes the reader's ticks.
class HeldGroups {
 public:
  struct Held {
    GroupId number;
    ChannelRef channel;
    /// That itself, or the one of which it is a copy.
    ChannelRef original;
    /// In this tick.
    bool added = true;
    /// Set if the reader has changed over from another copy in this tick. It gets that one's delta.
    Channel* predecessor = nullptr;

    Channel& teller() const { return predecessor != nullptr ? *predecessor : *channel; }
  };
  /// A group that it lets go, and from which it must still hear who was destroyed.
  struct Farewell {
    GroupId number;
    const Channel* channel;
    std::vector<Occupant> destroyed;
  };

  /// Starts to fetch what writing a tick needs, and a little later what that points to.
  void fetch() const {
    fetch_early(held_.data(), std::min(held_.size(), most_fetched) * sizeof(Held));
    fetch_early(had_.data(), std::min(had_.size(), most_fetched) * sizeof(Serial));
  }
  void fetch_deltas(Format format) const {
    for (const Held& held : all().first(std::min(held_.size(), most_fetched))) {
      held.channel->fetch_delta(format);
    }
  }

  /// The last tick's changes are now the past.
  void begin_tick();
  /// Lets go of those that it does not `keep`. For each of them that is still open, `list_dead`
  /// gives the entities whose end the reader is to hear of.
  template <class Keep, class ListDead>
  void keep_only(const Keep& keep, const ListDead& list_dead) {
    std::erase_if(held_, [&](const Held& held) {
      if (keep(held)) return false;
      const Channel* open = held.channel.if_open();
      let_go(held.number, open, open != nullptr ? list_dead(*open) : std::vector<Occupant>());
      return true;
    });
  }
  /// Call `sort` after the last.
  void add(GroupId number, ChannelRef channel, ChannelRef original);
  void sort();
  /// `successor` has the same entities in the same slots.
  void change_over(Held& held, Channel& successor);

  /// The even numbers in order, and then the odd ones.
  std::span<Held> all() { return held_; }
  std::span<const Held> all() const { return held_; }
  /// Null if no group has that number.
  const Held* find(GroupId number) const;
  NumberedGroups groups() const;
  std::vector<GroupId> added() const;
  std::span<const GroupId> dropped() const { return dropped_; }
  /// Groups that are no longer received because they were emptied, which a client knows itself.
  std::span<const GroupId> closed() const { return closed_; }
  std::span<const Farewell> farewells() const { return farewells_; }
  /// Appends the entities that this tick's delta says were destroyed.
  void list_deaths(std::vector<EntityId>& deaths) const;

  /// About how many bytes a snapshot would take, besides those that another reader has already.
  std::size_t snapshot_cost(const SectionCache& cache, Format format) const;
  /// Each begins the tick in `out`, and adds its state.
  void write_delta(const DeltaHead& head, SectionCache& cache, TickWriter& out,
                   SectionCache::Deaths deaths = {}) const;
  void write_snapshot(const SnapshotHead& head, SectionCache& cache, TickWriter& out) const;

 private:
  static constexpr std::size_t most_fetched = 32;

  void let_go(GroupId number, const Channel* open, std::vector<Occupant> destroyed);
  void write_state(bool snapshot, SectionCache& cache, TickWriter& out,
                   SectionCache::Deaths deaths) const;

  std::vector<Held> held_;
  // The serials of the channels that it had before this tick, in order.
  std::vector<Serial> had_;

  // In this tick.
  bool changed_ = false;
  std::vector<GroupId> dropped_;
  std::vector<GroupId> closed_;
  std::vector<Farewell> farewells_;
};

}  // namespace tickwire::detail
