// The server's rules. arena.cpp puts them together.
#pragma once

#include <tickwire/simulation.hpp>
#include <vector>

#include "game.hpp"

namespace arena {

using tickwire::Entity;
using tickwire::Room;

inline const tickwire::Key shot_by{"shot_by"};

inline tickwire::Team team_of(Side side) { return static_cast<tickwire::Team>(side); }
inline Side other(Side side) { return side == Side::red ? Side::blue : Side::red; }
inline int& score_of(Match& match, Side side) { return side == Side::red ? match.red : match.blue; }

// archers.cpp
struct Standing {
  Entity entity;
  Body body;
};
/// The archers of one side that have not fallen.
std::vector<Standing> standing(Room& room, Side side);
/// Makes an entity an archer of the side that has fewer.
Side enlist(Room& room, Entity entity, std::string name);
/// Puts an archer in its camp, with full health and a full quiver.
void send_to_camp(Room& room, Entity archer);
void recover(Room& room, Entity archer, Fallen& fallen);

// arrows.cpp
void use_bow(Room& room, Entity entity, const Archer& archer, const Body& body,
             const Quiver& quiver, Bow& bow);
void fly(Room& room);

// fog.cpp
void lift_fog(Room& room);

// opponents.cpp
void think(Room& room, const Archer& archer, const Body& body, Mind& mind, Bow& bow);
void rest(Room& room, const Mind& mind, Legs& legs);
void march(const Mind& mind, Legs& legs, Body* body);

}  // namespace arena
