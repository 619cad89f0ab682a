#include "replication/state/state_difference.hpp"
#include "replication/state/state_json.hpp"
#include "state/checksum.hpp"
#include "support/pipeline.hpp"
#include "support/stream_reader.hpp"

namespace tickwire::test {
namespace {

class Printing : public testing::Test {
 protected:
  std::string next_tick() {
    receive_piece(mirror, mirror.started() ? source.delta() : source.snapshot());
    std::string json;
    detail::append_tick_json(mirror.state(), mirror.changes(), json);
    return json;
  }

  Registry world;
  Source source{world, spot_schema()};
  detail::WireMirror mirror{source.local().wire()};
};

TEST_F(Printing, AStateAndItsTicksHaveTheDocumentedForm) {
  EXPECT_EQ(next_tick(), R"({"tick": 0})");
  const Entity moon = world["moon"].set(Spot{250, 0.07F});
  const Entity ship = world.create().add_tag("ship").add_tag({"eats", "fuel"}).set_named("hp", 10);
  ship.add_relation("LandedOn", moon).set_link(moon, Spot{1, 2});
  next_tick();
  EXPECT_EQ(
      detail::state_json(mirror.state(), 1),
      R"({"tick": 1, "entities": [
  {"id": 1, "uid": "moon", "components": {"Spot": {"x": 250, "y": 0.07}}},
  {"id": 2, "tags": ["ship", ["eats", "fuel"]], "components": {"int:hp": 10}, "relations": [)"
      R"({"tag": "LandedOn", "target": 1}, {"component": "Spot", "target": 1, "value": {"x": 1, "y": 2}}]}]}
)");

  moon.get<Spot>().x = 251;
  ship.remove<int>("hp").remove_tag("ship").add_tag(7).remove_relation("LandedOn");
  EXPECT_EQ(next_tick(),
            R"({"tick": 2, "changed": [{"id": 1, "components": {"Spot": {"x": 251, "y": 0.07}}}, )"
            R"({"id": 2, "tags": [7], "removed_tags": ["ship"], "components": {"int:hp": null}, )"
            R"("removed_relations": [{"tag": "LandedOn", "target": 1}]}]})");
  world.create();
  moon.destroy();
  EXPECT_EQ(next_tick(),
            R"({"tick": 3, "created": [{"id": 3}], "changed": [{"id": 2, "removed_relations": )"
            R"([{"component": "Spot", "target": 1}]}], "removed": [1]})");
}

TEST_F(Printing, ADifferenceNamesTheEntityAndTheField) {
  next_tick();
  world["moon"].set(Spot{1, 2});
  next_tick();
  world["moon"].set(Spot{1, 3}).add_tag("full");
  world.create();
  source.delta();
  detail::WireMirror later(source.local().wire());
  receive_piece(later, source.snapshot());
  const detail::StateComparer comparer(source.local().wire(), "A", source.local().wire(), "B");
  EXPECT_THAT(
      comparer.differences(mirror.state(), later.state(), 9),
      testing::ElementsAre(R"(entity 1 ("moon"): Spot.y is 2 in A and 3 in B)",
                           R"(entity 1 ("moon"): tag "full" is absent in A and present in B)",
                           "entity 2 is only in B"));
}

// The vectors in docs/reference/protocol.md.
TEST(Checksum, HasTheSpecifiedValues) {
  using detail::PartHasher;
  const EntityId id(5);
  EXPECT_EQ(detail::entity_hash(id, {}), 0x89be0b2dd5c2593dU);
  EXPECT_EQ(detail::entity_hash(id, "moon"), 0xdf64c606c6110fbaU);
  EXPECT_EQ(PartHasher({0, {}, {}})(id, std::array<std::int64_t, 2>{25000, -7}, {}),
            0x609d4661c5886890U);
  EXPECT_EQ(PartHasher({detail::Part::no_type, "ship", {}})(id, {}, {}), 0xa28e626ddf968b3dU);
  EXPECT_EQ(PartHasher({2, "hp", EntityId(9)})(id, {}, "\x08\x14"), 0x0a9fad0be8d85371U);
}

}  // namespace
}  // namespace tickwire::test
