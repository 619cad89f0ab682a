// A game that edits every kind of container in place, at random, and turns angles and quaternions.
#pragma once

#include <array>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tickwire/simulation.hpp>
#include <unordered_map>
#include <variant>
#include <vector>

namespace stash {

BOOST_DEFINE_ENUM_CLASS(Metal, iron, gold, tin)

struct Point {
  double x = 0, y = 0;
  auto operator<=>(const Point&) const = default;
};
/// Flat, with every kind of number.
struct Mark {
  bool flag = false;
  std::int8_t small = 0;
  std::uint64_t large = 0;
  float real = 0;
  Metal metal = Metal::iron;
  std::array<Point, 2> ends{};
};
/// Flat, but too wide to be packed as lanes in a list.
struct Row {
  std::array<std::int16_t, 40> cells{};
};
struct Item {
  std::string name;
  int count = 0;
  std::vector<Item> inside;
};
struct Empty {};
struct Stash {
  int weight = 0;
  std::string text;
  std::array<std::uint8_t, 300> tiles{};
  std::vector<std::int64_t> numbers;
  std::vector<bool> bits;
  std::deque<Point> path;
  std::list<Mark> marks;
  std::vector<Row> rows;
  std::vector<Empty> blanks;
  std::set<int> sorted;
  std::set<std::string> words;
  std::map<int, Point> places;
  std::unordered_map<std::string, std::vector<int>> lists;
  std::map<Point, std::map<Metal, std::string>> notes;
  std::vector<std::vector<std::uint16_t>> grid;
  std::vector<std::optional<int>> gaps;
  std::optional<std::deque<std::string>> log;
  std::variant<std::monostate, int, std::string, std::vector<Point>> either;
  Item bag;
  double last = 0;
};
struct Pose {
  Point at;
  double heading = 0;
  std::array<double, 4> turn{0, 0, 0, 1};
};
BOOST_DESCRIBE_STRUCT(Point, (), (x, y))
BOOST_DESCRIBE_STRUCT(Mark, (), (flag, small, large, real, metal, ends))
BOOST_DESCRIBE_STRUCT(Row, (), (cells))
BOOST_DESCRIBE_STRUCT(Item, (), (name, count, inside))
BOOST_DESCRIBE_STRUCT(Stash, (),
                      (weight, text, tiles, numbers, bits, path, marks, rows, blanks, sorted, words,
                       places, lists, notes, grid, gaps, log, either, bag, last))
BOOST_DESCRIBE_STRUCT(Pose, (), (at, heading, turn))

/// Stashes are components, named ones and those of links. Their entities cross cells and audiences,
/// and players see team 1.
tickwire::Simulation simulation();

}  // namespace stash
