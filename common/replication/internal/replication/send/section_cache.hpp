#pragma once

#include <map>
#include <memory>
#include <span>
#include <utility>

#include "replication/send/departures.hpp"
#include "replication/send/snapshot.hpp"

namespace tickwire::detail {

/// What a reader lacks of a channel.
enum class Lack : std::uint8_t { delta, whole };

/// Encodes what only some readers of a channel need, when the first of them asks for it.
class SectionCache {
 public:
  /// The channels that a reader had a tick ago, in order.
  using Held = std::span<const Serial>;
  /// Entities that a reader knows to be destroyed, in order, though its channels only let them go.
  using Deaths = std::span<const EntityId>;

  /// Large snapshots are encoded through `executor`. The bits of deltas are added to `tally`.
  SectionCache(const Departures& departures, Executor executor, std::span<std::uint64_t> tally);

  /// Call it when the channels have changed.
  void clear() { large_.clear(); }

  /// Whether any entity that the reader needs is one that it has.
  bool has_moves(Channel& channel, Lack lack, Format format, Held held) {
    return !origins_among(channel, lack, format, held).empty();
  }
  /// It lasts until the channel's next tick.
  const Turnover& turnover(Channel& channel, Lack lack, Format format, Held held,
                           Deaths deaths = {});
  /// Empties a reader's group, which was the channel a tick ago. Those that are not `destroyed`
  /// depart.
  Sections farewell(const Channel& channel, Format format, std::vector<Occupant> destroyed);
  /// Makes a reader's group, which is now `channel`, equal to `successor`. That has the same
  /// entities in the same slots. It is in the compact format, and lasts until the next tick.
  /// With a `shift`, their values are equal too, and their steps differ by about that power of two.
  const Sections& succession(Channel& channel, const Channel& successor,
                             std::optional<int> shift = {});
  /// Has another thread encode those of these groups whole that nobody has asked for yet.
  void encode_large(Format format, NumberedGroups groups);
  /// Null until then.
  std::shared_ptr<const SharedFrames> large(Format format, NumberedGroup group) const;

 private:
  using LargeKey = std::pair<Format, NumberedGroup>;

  static LargeKey key_of(Format format, NumberedGroup group) {
    return {format, {format == Format::compact ? 0 : group.number, group.group}};
  }
  Serials origins_among(Channel& channel, Lack lack, Format format, Held held) const;
  void write_turnover(const Channel& channel, Lack lack, Turnover& turnover);

  const Departures& departures_;
  Executor executor_;
  ByFormat<std::unique_ptr<SectionWriter>> delta_writers_;
  ByFormat<std::unique_ptr<SectionWriter>> whole_writers_;
  std::map<LargeKey, std::shared_ptr<const SharedFrames>> large_;
};

}  // namespace tickwire::detail
