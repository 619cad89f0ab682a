// Who receives an entity. Both components are saved and inherited, and never sent to a client.
#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <vector>

namespace tickwire {

/// Any number that the game gives to a team: `Team{1}`.
enum class Team : std::uint32_t {};

/// Names a player in its room. The first is 1, and none is used twice.
enum class PlayerId : std::uint32_t {};

/// Each prints its number.
std::ostream& operator<<(std::ostream& out, Team team);
std::ostream& operator<<(std::ostream& out, PlayerId player);

/// A component that keeps its entity from every player but these, those who see these teams, and
/// its owner. An entity without one is for everyone.
struct Audience {
  std::vector<Team> teams;
  std::vector<PlayerId> players;

  /// Widens the audience. Repeats and order mean nothing.
  Audience& add(Team team) {
    teams.push_back(team);
    return *this;
  }
  Audience& add(PlayerId player) {
    players.push_back(player);
    return *this;
  }

  friend bool operator==(const Audience&, const Audience&) = default;
};
BOOST_DESCRIBE_STRUCT(Audience, (), (teams, players))

/// A component that names who receives its entity's owner-only components.
struct Owner {
  std::optional<Team> team;
  std::optional<PlayerId> player;

  friend bool operator==(const Owner&, const Owner&) = default;
};
BOOST_DESCRIBE_STRUCT(Owner, (), (team, player))

/// An audience of teams and players: `entity.set(visible_to(Team{1}, player))`. With none, only
/// the owner and spectators see the entity.
template <class... Members>
Audience visible_to(const Members&... members) {
  Audience audience;
  (audience.add(members), ...);
  return audience;
}

/// An owner: `entity.set(owned_by(player))`.
inline Owner owned_by(PlayerId player) { return {std::nullopt, player}; }
inline Owner owned_by(Team team) { return {team, std::nullopt}; }

}  // namespace tickwire
