// The ground that arena is played on. A tile is one unit square; x grows right and y down.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace arena {

enum class Tile : char { grass = ' ', wall = '#', bush = '"', hill = '.' };

inline constexpr int field_width = 39;
inline constexpr int field_height = 19;
inline constexpr std::array<std::string_view, field_height> field{
    R"(#######################################)",  //
    R"(#          """           """          #)",  //
    R"(#          """    ###    """          #)",  //
    R"(#     #                         #     #)",  //
    R"(#     #                         #     #)",  //
    R"(#            ##    "    ##            #)",  //
    R"(#                 """                 #)",  //
    R"(#        ""     .......     ""        #)",  //
    R"(#    #   ""   # ....... #   ""   #    #)",  //
    R"(#    #        # ....... #        #    #)",  //
    R"(#    #   ""   # ....... #   ""   #    #)",  //
    R"(#        ""     .......     ""        #)",  //
    R"(#                 """                 #)",  //
    R"(#            ##    "    ##            #)",  //
    R"(#     #                         #     #)",  //
    R"(#     #                         #     #)",  //
    R"(#          """    ###    """          #)",  //
    R"(#          """           """          #)",  //
    R"(#######################################)"};

/// All that is outside the field is wall.
constexpr Tile tile_at(double x, double y) {
  if (!(x >= 0 && x < field_width && y >= 0 && y < field_height)) return Tile::wall;
  return static_cast<Tile>(field[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)]);
}

}  // namespace arena
