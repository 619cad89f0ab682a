// An excerpt is a copy of some of the entities of other groups, in channels of its own.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <optional>
#include <vector>

#include "replication/send/channels.hpp"
#include "replication/send/delta_encoder.hpp"

namespace tickwire::detail {

/// In each tick: tell it of entities, `settle` it, `mark` rows, and encode its channels from
/// OriginalRows.
class Excerpt {
 public:
  struct Original {
    Channel::Source source;
    /// Where the copy goes.
    Cell cell;
  };
  /// Gives nothing for an entity that the excerpt should not have.
  using Locate = std::function<std::optional<Original>(EntityId, Layer)>;

  /// Where a copy gets its slot and its first steps.
  enum class Layout : std::uint8_t {
    /// They, and so the bytes, depend only on what happens to the entities that the excerpt has.
    own,
    /// Each of the original groups must have a cell of its own, and its copy takes no more memory.
    original,
  };

  /// Its channels are those whose audience is `member`.
  Excerpt(Channels& channels, Member member, Layout layout)
      : channels_(channels), member_(member), layout_(layout) {}

  Member member() const { return member_; }
  bool empty() const { return locations_[0].empty() && locations_[1].empty(); }

  /// `from` is for Channel::destroyed_from, and may be null if it always is.
  void destroy(EntityId id, Layer layer, const GroupKey* from);
  /// The original may have come, gone or moved, or its parts may have changed.
  void note(EntityId id, Layer layer) { noted_.emplace_back(id, layer); }
  void note_all(const Group& group);
  void settle(const Locate& locate, const Resting& resting = {});
  /// The values of a component of these entities may have changed.
  void mark(std::span<const EntityId> ids, Layer layer, const Part& part);

 private:
  struct Location {
    Channel* channel;
    Slot slot;
  };
  using Locations = boost::unordered_flat_map<EntityId, Location, std::hash<EntityId>>;

  Locations& locations(Layer layer) { return locations_[static_cast<int>(layer)]; }
  void place(EntityId id, Layer layer, const std::optional<Original>& original,
             const Resting& resting);
  void vacate_slots(const Locate& locate);

  Channels& channels_;
  Member member_;
  Layout layout_;
  std::array<Locations, 2> locations_;
  std::vector<std::pair<EntityId, Layer>> noted_;
};

/// Reads the rows of an excerpt's channel from their originals.
class OriginalRows final : public RowSource {
 public:
  void read(const Channel& channel, const Table& table, std::span<const Slot> slots,
            std::int64_t* lanes) const override;
  std::string_view rest(const Channel& channel, const Table& table, Slot slot,
                        std::string& scratch) const override;
};

}  // namespace tickwire::detail
