// A game that has every type of field.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tickwire/schema.hpp>

namespace medley {

using tickwire::EntityId;

BOOST_DEFINE_ENUM_CLASS(Color, red, green, blue)
enum class Flags : std::uint16_t {};

struct Spot {
  float x = 0, y = 0;
  auto operator<=>(const Spot&) const = default;
};
struct Numbers {
  bool flag;
  std::int8_t i8;
  std::uint8_t u8;
  std::int16_t i16;
  std::uint16_t u16;
  std::int32_t i32;
  std::uint32_t u32;
  std::int64_t i64;
  std::uint64_t u64;
  float f32;
  double f64;
  Color color;
  Flags flags;
  EntityId target;
};
struct Rounded {
  float single;
  double wide;
  std::vector<double> list;
};
struct Tree {
  int value;
  std::vector<Tree> children;
};
struct Empty {};
struct Everything {
  std::string name;
  Numbers numbers;
  std::array<Spot, 2> ends;
  std::array<std::array<std::int16_t, 2>, 2> grid;
  std::array<std::uint8_t, 250> past_the_lanes;
  Empty nothing;
  std::vector<Numbers> list;
  std::vector<std::vector<std::string>> table;
  std::vector<std::optional<float>> gaps;
  std::optional<std::optional<Spot>> twice;
  std::map<std::string, std::optional<std::int64_t>> counts;
  std::map<std::uint64_t, bool> by_number;
  std::map<Color, std::vector<double>> by_color;
  std::map<std::array<int, 2>, EntityId> by_place;
  std::variant<std::monostate, int, std::string, Spot, std::optional<int>> shape;
  Tree tree;
  double last;
};
struct Count {
  int number;
};
BOOST_DESCRIBE_STRUCT(Spot, (), (x, y))
BOOST_DESCRIBE_STRUCT(Numbers, (),
                      (flag, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, color, flags, target))
BOOST_DESCRIBE_STRUCT(Rounded, (), (single, wide, list))
BOOST_DESCRIBE_STRUCT(Tree, (), (value, children))
BOOST_DESCRIBE_STRUCT(Everything, (),
                      (name, numbers, ends, grid, past_the_lanes, nothing, list, table, gaps, twice,
                       counts, by_number, by_color, by_place, shape, tree, last))
BOOST_DESCRIBE_STRUCT(Count, (), (number))

template <class T, template <class...> class Template>
constexpr bool is = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is<Template<Arguments...>, Template> = true;

inline tickwire::Schema schema() {
  tickwire::Schema s{"medley"};
  s.component<Spot>("Spot").precision(0.25).position(&Spot::x, &Spot::y);
  s.component<Numbers>("Numbers");
  s.component<Rounded>("Rounded").precision(0.01);
  s.component<Everything>("Everything");
  s.component<Empty>("Empty");
  s.component<Count>("Count").owner_only();
  s.component<int>("int");
  s.owner_only_named<int>("hp");
  s.component<std::string>("string");
  s.component<std::optional<int>>("maybe");
  s.join<Count>("Count");
  s.command<Count>("Count");
  s.command<Everything>("Everything");
  s.command<Rounded>("Rounded").precision(0.01);
  s.event<Everything>("Everything");
  s.event<Rounded>("Rounded").precision(0.01);
  return s;
}

}  // namespace medley
