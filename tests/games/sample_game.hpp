// The types that these tests replicate.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <string>
#include <tickwire/harness.hpp>
#include <tickwire/matchers.hpp>
#include <vector>

namespace tickwire::test {

struct Body {
  float x = 0;
  float y = 0;
};
struct Health {
  int amount = 0;
};
struct Wide {
  double real = 0;
  std::int64_t whole = 0;
  bool flag = false;
  std::array<float, 2> pair{};
};
struct Bag {
  std::string label;
  std::vector<int> items;
  int weight = 0;
};
struct Ammo {
  std::int64_t count = 0;
};
struct Secret {
  int code = 0;
};
struct Aim {
  EntityId at;
};
struct Bang {
  int loudness = 0;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y))
BOOST_DESCRIBE_STRUCT(Health, (), (amount))
BOOST_DESCRIBE_STRUCT(Wide, (), (real, whole, flag, pair))
BOOST_DESCRIBE_STRUCT(Bag, (), (label, items, weight))
BOOST_DESCRIBE_STRUCT(Ammo, (), (count))
BOOST_DESCRIBE_STRUCT(Secret, (), (code))
BOOST_DESCRIBE_STRUCT(Aim, (), (at))
BOOST_DESCRIBE_STRUCT(Bang, (), (loudness))

inline Schema sample_schema() {
  Schema schema{"sample"};
  schema.component<Body>("Body").precision(0.25).position(&Body::x, &Body::y);
  schema.component<Health>("Health");
  schema.component<Wide>("Wide");
  schema.component<Bag>("Bag");
  schema.component<Ammo>("Ammo").owner_only();
  schema.component<Secret>("Secret").server_only();
  schema.component<Aim>("Aim");
  schema.component<int>("int");
  schema.server_only_named<int>("seed").server_only_tag("plot").server_only_relation("Plots");
  schema.event<Bang>("Bang");
  return schema;
}

inline void no_rules(Room&) {}

/// Everything that a mirror's hooks report, as words.
class HookLog {
 public:
  explicit HookLog(Mirror& mirror) {
    mirror.on_create([this](ConstEntity e) { note("create", e); });
    mirror.on_remove([this](ConstEntity e, Removal why) {
      note(why == Removal::destroyed ? "destroy" : "hide", e);
    });
    mirror.on_change<Health>([this](ConstEntity e, const Health* before, const Health* after) {
      if (before != nullptr && after != nullptr) note("health", e);
    });
    mirror.on_relation([this](ConstEntity e, const Key&, ConstEntity, bool added) {
      note(added ? "relate" : "unrelate", e);
    });
  }

  std::vector<std::string> take() { return std::exchange(lines_, {}); }

 private:
  void note(const std::string& what, ConstEntity entity) {
    lines_.push_back(what + " " + (entity.uid().empty() ? "?" : std::string(entity.uid().text())));
  }

  std::vector<std::string> lines_;
};

}  // namespace tickwire::test
