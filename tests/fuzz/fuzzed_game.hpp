// The game that the targets read: it has every kind of field, part and input.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tickwire/mirror.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire::fuzz {

enum class Colour : std::uint8_t { red, green, blue };
BOOST_DESCRIBE_ENUM(Colour, red, green, blue)

struct Body {
  float x = 0;
  float y = 0;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y))

struct Numbers {
  bool flag = true;
  std::int8_t tiny = 0;
  std::uint64_t huge = 0;
  double real = 0;
  Colour colour = Colour::green;
  EntityId target;
  std::array<std::int16_t, 2> pair{};
};
BOOST_DESCRIBE_STRUCT(Numbers, (), (flag, tiny, huge, real, colour, target, pair))

struct Stick {
  float x = 0;
  bool drops = false;
};
BOOST_DESCRIBE_STRUCT(Stick, (), (x, drops))

/// Two bytes on the wire, and 8 KiB in memory.
struct Slab {
  std::array<std::int64_t, 1024> cells{};
};
BOOST_DESCRIBE_STRUCT(Slab, (), (cells))

struct Kit {
  int weight = 0;
  std::string label;
  std::vector<float> list;
  std::optional<Numbers> maybe;
  std::map<std::string, int> counts;
  std::variant<std::monostate, int, std::string, Body> shape;
  std::vector<Kit> inner;
  std::vector<Slab> slabs;
};
BOOST_DESCRIBE_STRUCT(Kit, (), (weight, label, list, maybe, counts, shape, inner, slabs))

const Simulation& sample_game();
/// Adds the systems that its clients can predict with.
void steering(Systems& systems);
Kit filled_kit();

/// Adds hooks of every kind, which read what they are given.
void read_through_hooks(Mirror& mirror);

}  // namespace tickwire::fuzz
