// What follows from a room's name, which a client may have chosen.
#pragma once

#include <string_view>

#include "tickwire/room_options.hpp"

namespace tickwire::detail {

/// Throws OptionError unless it has from 1 to 64 bytes of printable UTF-8.
void check_room_name(std::string_view name);

/// Throws OptionError if rooms that follow this pattern would write to the same file, and Error if
/// they could write to none.
void check_room_pattern(const RoomOptions& pattern);

/// The pattern without its scene, if each room has another.
RoomOptions without_own_scene(RoomOptions pattern);

/// The options of a room that a client opens.
RoomOptions options_from_pattern(RoomOptions pattern, std::string_view name);

/// Puts the room's name in the place of each `{room}`.
RoomOptions with_file_names(RoomOptions options);

/// Makes the folders of its files, and gives its recording the next free name.
RoomOptions with_files_prepared(RoomOptions options);

}  // namespace tickwire::detail
