// The code of docs/reference/schema.md.
#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <variant>

namespace physics {
struct Vec2 {
  float x, y;
};
}  // namespace physics

namespace physics {
BOOST_DESCRIBE_STRUCT(Vec2, (), (x, y))
}

template <>
struct tickwire::Adapter<std::chrono::minutes> {
  static std::int64_t to(std::chrono::minutes time) { return time.count(); }
  static std::chrono::minutes from(std::int64_t n) { return std::chrono::minutes{n}; }
};

namespace manual::types {
namespace {

struct Body {
  float x, y;
};
struct Hand {
  std::vector<int> cards;
};
struct Steer {
  float x, y;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y))
BOOST_DESCRIBE_STRUCT(Hand, (), (cards))
BOOST_DESCRIBE_STRUCT(Steer, (), (x, y))

tickwire::Schema schema() {
  tickwire::Schema s{"pond"};
  s.component<Body>("Body").precision(0.01).position(&Body::x, &Body::y);
  s.component<Hand>("Hand").owner_only();
  s.component<int>("int");
  s.server_only_named<int>("luck");
  s.command<Steer>("Steer");
  return s;
}

TEST(TheSchemaPage, EachTypeArrivesAsItIsDeclared) {
  tickwire::Schema s = schema();
  s.component<physics::Vec2>("Vec2");
  s.component<std::chrono::minutes>("minutes");
  tickwire::Harness game{s, [](tickwire::Room&) {}};
  auto& ann = game.join("ann");
  const tickwire::Entity fish = game.room().registry().create(
      Body{32.4817F, 0}, Hand{{1}}, physics::Vec2{1, 2}, std::chrono::minutes{3});
  fish.set_named("luck", 7).set_named("hp", 10);
  game.tick();
  const tickwire::ConstEntity seen = ann.registry().get(fish);
  EXPECT_EQ(std::tuple(seen.get<Body>().x, seen.get<int>("hp"), seen.get<physics::Vec2>().y,
                       seen.get<std::chrono::minutes>().count()),
            std::tuple(32.48F, 10, 2, 3));
  EXPECT_FALSE(seen.has<Hand>() || seen.has<int>("luck"));
}

namespace before {
BOOST_DEFINE_ENUM_CLASS(Job, rest, mine)
struct Round {
  float size;
};
struct Body {
  int health;
  Job job;
  std::variant<int, Round> shape;
};
BOOST_DESCRIBE_STRUCT(Round, (), (size))
BOOST_DESCRIBE_STRUCT(Body, (), (health, job, shape))
}  // namespace before

BOOST_DEFINE_ENUM_CLASS(Job, rest, dig)
struct Circle {
  float radius;
};
struct Hull {
  int hp;
  Job job;
  std::variant<int, Circle> shape;
};
BOOST_DESCRIBE_STRUCT(Circle, (), (radius))
BOOST_DESCRIBE_STRUCT(Hull, (), (hp, job, shape))

TEST(TheSchemaPage, FormerNamesAreUnderstood) {
  tickwire::Schema old{"mine"};
  old.component<before::Body>("Body");
  tickwire::Schema s{"mine"};
  s.component<Hull>("Hull").formerly("Body").formerly(&Hull::hp, "health");
  s.formerly(&Circle::radius, "size");  // a field of any struct
  s.formerly(Job::dig, "mine");         // an enumerator
  s.formerly<Circle>("Round");          // an alternative of a variant, by its C++ name
  tickwire::Harness game{old, [](tickwire::Room&) {}};
  auto& newer = game.connect(s);
  game.room().registry().global().set(before::Body{5, before::Job::mine, before::Round{2}});
  game.tick();
  const auto& hull = newer.registry().global().get<Hull>();
  EXPECT_EQ(std::tuple(hull.hp, hull.job, std::get<Circle>(hull.shape).radius),
            std::tuple(5, Job::dig, 2));
}

}  // namespace
}  // namespace manual::types
