// A game that uses all that a recording can hold: a grid, teams, owner-only components, tags,
// relations, births and deaths, events, join data, posted inputs and rejections.
#pragma once

#include <cstdint>
#include <string>
#include <tickwire/harness.hpp>

namespace quarry {

struct Spot {
  float x, y;
};
struct Ore {
  int grams;
  std::string kind;
};
struct Pouch {
  int grams;
};
struct Drift {
  float x, y;
};
struct Crew {
  std::uint32_t team;
};
struct Dig {
  int depth;
};
struct Gift {
  int grams;
};
struct Struck {
  int grams;
};
BOOST_DESCRIBE_STRUCT(Spot, (), (x, y))
BOOST_DESCRIBE_STRUCT(Ore, (), (grams, kind))
BOOST_DESCRIBE_STRUCT(Pouch, (), (grams))
BOOST_DESCRIBE_STRUCT(Drift, (), (x, y))
BOOST_DESCRIBE_STRUCT(Crew, (), (team))
BOOST_DESCRIBE_STRUCT(Dig, (), (depth))
BOOST_DESCRIBE_STRUCT(Gift, (), (grams))
BOOST_DESCRIBE_STRUCT(Struck, (), (grams))

/// The constants that a later version of the game might change.
struct Rules {
  std::string build = "1.0";
  /// The entity "vault" gains this much on every 25th tick.
  int interest = 3;
  /// A deeper Dig is rejected.
  int deepest = 9;
  /// Struck goes to the digger with this much more than was dug.
  int boast = 0;
  bool boasts_to_all = false;
  /// From this tick on, the vault is for team 1 only.
  std::uint64_t vault_hides_at = 1'000'000;
  std::uint64_t fails_at = 0;
  std::uint64_t finishes_at = 0;
  std::string result = "dug out";
  /// Declares a type ahead of all others, which renumbers them.
  bool more_types = false;
};

tickwire::Simulation simulation(const Rules& rules = {});

/// At this rate there is a keyframe every 40 ticks.
inline constexpr double tick_rate = 4;

/// Ticks, while the clients dig, drop and resume at random, and gifts are posted.
void play(tickwire::Harness& harness, const std::vector<tickwire::TestClient*>& players,
          std::uint64_t seed, std::size_t ticks);

/// Records ticks 0 to `last_tick`, with the players ann and bob. Returns `path`.
std::string record(const std::string& path, std::uint64_t last_tick, const Rules& rules = {},
                   std::uint64_t seed = 1);

}  // namespace quarry
