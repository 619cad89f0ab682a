#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "schema/typed/controller.hpp"

namespace tickwire::detail {

/// The ids that entities have in a view. Most have the room's. One that is predicted needs an id
/// before the room has given it one, and keeps it, so that a game sees one entity throughout.
///
/// Such a stand-in has an index well above the room's, and a generation that no room reaches.
class PictureIds {
 public:
  /// These two give back any id that has no stand-in, or is none.
  EntityId of(EntityId room_id) const;
  EntityId room_id(EntityId id) const;
  /// The same each time that one birth is predicted.
  EntityId of(const Birth& birth);
  /// Whether this is a predicted birth that the room may still make.
  bool is_awaited(EntityId id) const;
  bool stands_in(EntityId id) const { return entry_of(id) != nullptr; }

  /// The mirror has gained an entity, with a `birth` if the room made it for this player.
  void note_arrival(EntityId room_id, const std::optional<Birth>& birth);
  void note_departure(EntityId room_id, std::uint64_t tick);
  /// The mirror was emptied.
  void note_all_departed();
  /// The room has made all that it will for the inputs up to this sequence number.
  void note_answers(std::uint64_t sequence);
  /// Frees the stand-ins that are done with, for a picture that has reached `tick`.
  void sweep(const Registry& picture, std::uint64_t tick);

 private:
  struct StandIn {
    EntityId id;
    /// Null until the room has made it, and once the mirror has lost it.
    EntityId room_id;
    bool awaited = false;
    std::uint64_t departed_at = 0;
  };

  StandIn& add();
  const StandIn* entry_of(EntityId id) const;

  // By index.
  std::map<std::uint32_t, StandIn> stand_ins_;
  std::map<EntityId, EntityId> by_room_id_;
  std::map<Birth, EntityId> awaited_;
  std::uint32_t highest_index_ = 0;
  std::uint32_t made_ = 0;
};

}  // namespace tickwire::detail
