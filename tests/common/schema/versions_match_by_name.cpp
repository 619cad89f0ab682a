#include "sample_types.hpp"

namespace samples {
namespace older {

enum class Job { idle, mine, fish, rest };
BOOST_DESCRIBE_ENUM(Job, idle, mine, fish, rest)
struct Round {
  float size = 0;
};
BOOST_DESCRIBE_STRUCT(Round, (), (size))

struct Unit {
  int health = 0;
  float mass = 0;
  Job job = Job::idle;
  std::array<short, 2> slots{};
  Round body;
  std::variant<int, Round, bool> shape;
  std::map<Job, int> skills;
  std::optional<Job> next;
};
BOOST_DESCRIBE_STRUCT(Unit, (), (health, mass, job, slots, body, shape, skills, next))

}  // namespace older

namespace newer {

enum class Job { dig, idle, rest, build };
BOOST_DESCRIBE_ENUM(Job, dig, idle, rest, build)
struct Circle {
  std::string label = "round";
  double radius = 0;
};
BOOST_DESCRIBE_STRUCT(Circle, (), (label, radius))

struct Unit {
  std::optional<Job> next = Job::build;
  std::map<Job, int> skills;
  std::variant<Circle, int> shape = 9;
  Circle body;
  std::vector<int> slots;
  Job job = Job::rest;
  int armor = 3;
  std::int64_t hp = 100;
};
BOOST_DESCRIBE_STRUCT(Unit, (), (next, skills, shape, body, slots, job, armor, hp))

Schema schema() {
  Schema schema{"test"};
  schema.component<Unit>("Unit").formerly("Thing").formerly(&Unit::hp, "health").precision(0.5);
  schema.formerly(&Circle::radius, "size").formerly<Circle>("Round").formerly(Job::dig, "mine");
  return schema;
}

}  // namespace newer

namespace {

class Versions : public testing::Test {
 protected:
  Peer<older::Unit> old_peer;
  Peer<newer::Unit> new_peer{newer::schema()};
};

TEST_F(Versions, ARenamedTypeMatchesInBothDirections) {
  EXPECT_EQ(new_peer.wire().match(old_peer.wire(), 0), 0U);
  EXPECT_EQ(old_peer.wire().match(new_peer.wire(), 0), 0U);
}

TEST_F(Versions, APresentNameWinsOverAFormerOne) {
  Schema both{"test"};
  both.component<int>("Thing");
  both.component<float>("Unit");
  const LocalSchema remote{both, SchemaForm::client};
  EXPECT_EQ(new_peer.wire().match(remote.wire(), 0), std::nullopt);
  EXPECT_EQ(new_peer.wire().match(remote.wire(), 1), 0U);
}

TEST_F(Versions, TheNewerReadsTheOlder) {
  using older::Job;
  const newer::Unit unit = new_peer.receive(
      old_peer, {0, 2, Job::mine, {4, 0}, {1.5F}, older::Round{2}, {{Job::idle, 5}}, Job::rest});
  EXPECT_EQ(new_peer.json(unit),
            R"({"next": "rest", "skills": {"idle": 5}, )"
            R"("shape": {"Circle": {"label": "round", "radius": 2}}, )"
            R"("body": {"label": "round", "radius": 1.5}, "slots": [4, 0], "job": "dig", )"
            R"("armor": 3, "hp": 0})");
}

TEST_F(Versions, TheOlderReadsTheNewer) {
  using newer::Job;
  const older::Unit unit = old_peer.receive(
      new_peer, {Job::dig, {}, newer::Circle{"", 3}, {"x", 1.5}, {1, 2, 3}, Job::idle, 8, 40});
  EXPECT_EQ(old_peer.json(unit),
            R"({"health": 40, "mass": 0, "job": "idle", "slots": [1, 2], "body": {"size": 1.5}, )"
            R"("shape": {"Round": {"size": 3}}, "skills": {}, "next": "mine"})");
}

TEST_F(Versions, WhatIsUnknownGivesTheDefaultWhateverWasThereBefore) {
  using older::Job;
  newer::Unit stale;
  stale.job = newer::Job::build;
  stale.shape = newer::Circle{};
  const newer::Unit unit = new_peer.receive(
      old_peer, {1, 0, Job::fish, {}, {}, true, {{Job::mine, 1}, {Job::fish, 2}}, Job::fish},
      stale);
  EXPECT_EQ(unit.job, newer::Job::rest);
  EXPECT_EQ(std::get<int>(unit.shape), 9);
  EXPECT_EQ(unit.skills, (std::map<newer::Job, int>{{newer::Job::dig, 1}}));
  EXPECT_EQ(unit.next, std::nullopt);
}

TEST_F(Versions, EnumeratorsAreRenumberedInLanes) {
  const Peer<older::Job> sender;
  const Peer<newer::Job> receiver;
  EXPECT_EQ(receiver.receive(sender, older::Job::idle), newer::Job::idle);
  EXPECT_EQ(receiver.receive(sender, older::Job::fish, newer::Job::build), newer::Job{});
}

TEST_F(Versions, TheDecoderSaysWhatItDrops) {
  EXPECT_THAT(Decoder(old_peer.wire(), 0, new_peer.local, 0).dropped(),
              ElementsAre("field Unit.mass", "enumerator Job.fish", "alternative Unit.shape.bool"));
}

struct Labelled {
  std::string x;
};
BOOST_DESCRIBE_STRUCT(Labelled, (), (x))

TEST_F(Versions, AClashOfTypesIsRefusedByName) {
  EXPECT_EQ(error_of([] { Peer<Point>{}.receive(Peer<Labelled>{}, {}); }),
            R"(the types of "Thing.x" clash: it was written as string and is float here; )"
            "give one of them a new name");
  EXPECT_THAT(error_of([] { Peer<Point>{}.receive(Peer<int>{}, {}); }),
              HasSubstr("written as int32 and is a struct"));
  EXPECT_THAT(error_of([] { Peer<int>{}.receive(Peer<std::vector<int>>{}, {}); }),
              HasSubstr("a vector of int32"));
}

TEST_F(Versions, ANumberIsNeverNarrowedSilently) {
  EXPECT_EQ(Peer<std::int8_t>{}.receive(Peer<std::uint64_t>{}, std::uint64_t{127}), 127);
  EXPECT_THAT(error_of([] { Peer<std::int8_t>{}.receive(Peer<int>{}, 128); }),
              HasSubstr("128 is out of range for int8"));
  EXPECT_THAT(error_of([] { Peer<std::uint64_t>{}.receive(Peer<int>{}, -1); }),
              HasSubstr("-1 is out of range"));
  EXPECT_THAT(error_of([] { Peer<int>{}.receive(Peer<std::uint64_t>{}, UINT64_MAX); }),
              HasSubstr("18446744073709551615 is out of range"));
  EXPECT_THAT(error_of([] { Peer<float>{}.receive(Peer<double>{}, 1e39); }),
              HasSubstr("out of range for float"));
  EXPECT_EQ(error_of([] {
              const Peer<bool> peer;
              bool value = false;
              void* object = &value;
              const std::int64_t lane = 2;
              Decoder{peer.wire(), 0, peer.local, 0}.write_lanes(&lane, 1, &object);
            }),
            R"(component "Thing": field "value": 2 is out of range for bool)");
}

}  // namespace
}  // namespace samples
