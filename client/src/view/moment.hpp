#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "schema/typed/decoder.hpp"
#include "view/typed_part.hpp"

namespace tickwire::detail {

/// What one tick has done to a mirror, kept until the picture gets there. Its ids are PictureIds.
struct Moment {
  struct Edit {
    EntityId id;
    TypedPart part;
  };
  /// A component on its way from `before` to the part's value.
  struct Glide : Edit {
    ErasedObject before;
    /// As in ChangeTimes. One with a rate is drawn `delay` ticks later.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t delay = 0;
    /// The fraction of the way at which it was last drawn.
    double drawn = 0;
  };
  struct Event {
    std::uint64_t tick;
    const LocalType* type;
    /// As on a mirror, it is read only if a hook wants it.
    Decoder decoder;
    std::string bytes;
  };

  std::uint64_t tick = 0;
  std::uint32_t stride = 1;
  /// It does not follow the tick before, so it is shown at once and nothing glides.
  bool jumps = false;
  /// All that the picture has goes first.
  bool replaces = false;

  std::vector<std::pair<EntityId, Removal>> removed;
  std::vector<std::pair<EntityId, Key>> created;
  std::vector<Edit> taken;
  std::vector<Edit> put;
  std::vector<Glide> glides;
  std::vector<Event> events;
};

}  // namespace tickwire::detail
