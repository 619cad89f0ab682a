// Types that between them have every kind of field, and the means to send them.
#pragma once

#include <chrono>
#include <map>
#include <unordered_map>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tickwire/schema.hpp>

#include "schema/typed/decoder.hpp"
#include "schema/typed/encoder.hpp"

namespace glm {
BOOST_DESCRIBE_STRUCT(vec2, (), (x, y))
}

template <>
struct tickwire::Adapter<glm::vec3> {
  static std::array<float, 3> to(glm::vec3 v) { return {v.x, v.y, v.z}; }
  static glm::vec3 from(std::array<float, 3> a) { return {a[0], a[1], a[2]}; }
};

template <>
struct tickwire::Adapter<std::chrono::seconds> {
  static std::int64_t to(std::chrono::seconds time) { return time.count(); }
  static std::chrono::seconds from(std::int64_t n) { return std::chrono::seconds{n}; }
};

namespace samples {

using namespace tickwire;
using namespace tickwire::detail;

enum class Color : std::uint8_t { red, green, blue };
BOOST_DESCRIBE_ENUM(Color, red, green, blue)
enum class Flags : std::uint16_t {};

struct Point {
  float x = 0, y = 0;
  bool operator==(const Point&) const = default;
  auto operator<=>(const Point&) const = default;
};
BOOST_DESCRIBE_STRUCT(Point, (), (x, y))

struct Numbers {
  bool flag = true;
  std::int8_t i8 = 0;
  std::uint16_t u16 = 0;
  int i32 = 7;
  std::int64_t i64 = 0;
  std::uint64_t u64 = 0;
  float f32 = 0;
  double f64 = 0;
  Color color = Color::green;
  Flags flags{};
  EntityId target;
  bool operator==(const Numbers&) const = default;
};
BOOST_DESCRIBE_STRUCT(Numbers, (), (flag, i8, u16, i32, i64, u64, f32, f64, color, flags, target))

struct Tree {
  int value = 0;
  std::vector<Tree> children;
  bool operator==(const Tree&) const = default;
};
BOOST_DESCRIBE_STRUCT(Tree, (), (value, children))

struct Everything : Point {
  std::string name;
  Numbers numbers;
  std::array<Point, 2> ends{};
  std::vector<int> list;
  std::vector<bool> bits;
  std::vector<std::vector<std::string>> table;
  std::optional<int> maybe;
  std::optional<std::optional<Point>> twice;
  std::unordered_map<std::string, int> counts;
  std::map<Color, std::vector<double>> by_color;
  std::map<Point, EntityId> by_place;
  std::variant<std::monostate, int, std::string, Point, std::vector<int>> shape;
  Tree tree;
  glm::vec2 described{};
  glm::vec3 adapted{};
  std::vector<std::chrono::seconds> times;
  bool operator==(const Everything&) const = default;
};
BOOST_DESCRIBE_STRUCT(Everything, (Point),
                      (name, numbers, ends, list, bits, table, maybe, twice, counts, by_color,
                       by_place, shape, tree, described, adapted, times))

inline Everything filled() {
  Everything all;
  all.x = 1.5F;
  all.name = "ann";
  all.numbers = {false, -128,  65535,      0,        INT64_MIN,     UINT64_MAX,
                 0.1F,  1e300, Color::red, Flags{6}, EntityId{5, 1}};
  all.ends = {{{}, {3, 4}}};
  all.list = {0, -1, 300};
  all.bits = {true, false};
  all.table = {{}, {"", "b"}};
  all.maybe = 0;
  all.twice.emplace();
  all.counts = {{"b", 2}, {"", 0}, {"a", 1}};
  all.by_color = {{Color::blue, {0.25}}};
  all.by_place = {{{1, 2}, EntityId{9}}};
  all.shape = 0;
  all.tree = {1, {{2, {{}}}}};
  all.described = {5, 6};
  all.adapted = {7, 8, 9};
  all.times = {std::chrono::seconds{60}};
  return all;
}

template <class T>
Schema schema_of() {
  Schema schema{"test"};
  schema.component<T>("Thing");
  return schema;
}

/// One end of a connection whose first type is a T.
template <class T>
struct Peer {
  explicit Peer(const Schema& schema = schema_of<T>()) : local(schema, SchemaForm::client) {}

  const WireSchema& wire() const { return local.wire(); }

  std::string encode(const T& value) const {
    std::string bytes;
    Encoder{local, 0}.encode(&value, bytes);
    return bytes;
  }

  std::vector<std::int64_t> lanes(const T& value) const {
    std::vector<std::int64_t> row(wire().types()[0].lanes.size());
    const void* object = &value;
    Encoder{local, 0}.read_lanes(&object, 1, row.data());
    return row;
  }

  std::string json(const T& value) const {
    std::string text;
    wire().to_json(0, encode(value), text);
    return text;
  }

  T decode(std::string_view bytes) const {
    T value{};
    Decoder{wire(), 0, local, 0}.decode(bytes, &value);
    return value;
  }

  /// Sends `value` plain, and as lanes and a rest over `stale`. Both must give the same.
  template <class Theirs>
  T receive(const Peer<Theirs>& sender, const Theirs& value, T stale = {}) const {
    const Decoder decoder{sender.wire(), 0, local, 0};
    T plain = stale;
    decoder.decode(sender.encode(value), &plain);
    std::string rest;
    Encoder{sender.local, 0}.write_rest(&value, rest);
    void* object = &stale;
    decoder.write_lanes(sender.lanes(value).data(), 1, &object);
    decoder.decode_rest(rest, object);
    EXPECT_EQ(encode(stale), encode(plain));
    // A struct of numbers is read through its lanes, unless it has an unknown field such as 8191.
    decoder.decode("\xF8\xFF\x03\x01" + sender.encode(value), &stale);
    EXPECT_EQ(encode(stale), encode(plain));
    return plain;
  }

  LocalSchema local;
};

/// The message of the Error that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

}  // namespace samples
