#include "relay/relay_format.hpp"

#include "game/settings.hpp"
#include "net/percent.hpp"

namespace tickwire::detail {

RoomSubjects::RoomSubjects(std::string_view room) {
  constexpr std::size_t longest_name = 256;
  if (room.size() > longest_name) {
    throw OptionError("the name of a published room can have at most 256 bytes");
  }
  if (room.empty()) room = relay_default_room;
  const std::string stem = "tickwire." + percent_encoded(room);
  key = stem + ".key";
  more = stem + ".more";
  both = stem + ".*";
}

}  // namespace tickwire::detail
