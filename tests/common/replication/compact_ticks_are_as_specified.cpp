#include <boost/algorithm/hex.hpp>

#include "codec/value_codec.hpp"
#include "support/pipeline.hpp"

namespace tickwire::test {
namespace {

using detail::Format;
using testing::HasSubstr;

struct Route {
  int fuel = 0;
  std::vector<int> stops;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Route, (), (fuel, stops, name))

Schema route_schema() {
  Schema schema{"routes"};
  schema.component<Route>("Route");
  return schema;
}

class CompactTicks : public testing::Test {
 protected:
  CompactTicks() { receive_piece(mirror, source.snapshot(Format::compact)); }

  std::string next_tick() {
    const v1::Tick tick = source.delta(Format::compact);
    receive_piece(mirror, tick);
    EXPECT_EQ(mirror.changes().desync, std::nullopt);
    return boost::algorithm::hex_lower(tick.compact());
  }

  std::string refusal_of(const v1::Tick& tick) try {
    receive_piece(mirror, tick);
    return "accepted";
  } catch (const Error& error) {
    return error.what();
  }

  Registry world;
  Source source{world, route_schema()};
  detail::WireMirror mirror{source.local().wire()};
};

// The test vectors of docs/reference/protocol.md.
TEST_F(CompactTicks, HaveTheSpecifiedBits) {
  const Entity bus = world.create(Route{9, {4, 5, 7}, "ab"});
  EXPECT_EQ(next_tick(), "6c2257b990a90061622ee09478b26b01");
  bus.get<Route>().stops.pop_back();
  bus.get<Route>().name = "abc";
  EXPECT_EQ(next_tick(), "7453e14b616263c3e5a10bb601");
  bus.get<Route>().fuel = 8;
  bus.add_tag("on");
  EXPECT_EQ(next_tick(), "986a000a026f6ed31e0d6730f54a0d");
  bus.destroy();
  EXPECT_EQ(next_tick(), "7c3800000000");
}

class DeltaPastTheEnd : public CompactTicks {
 protected:
  /// The mirror misses the tick in which the route grows, and gets the one in which it shrinks.
  std::string refusal_after(const Route& longer, const Route& shorter) {
    const Entity bus = world.create(Route{9, {4, 5}, "ab"});
    next_tick();
    bus.set(longer);
    source.delta(Format::compact);
    bus.set(shorter);
    return refusal_of(source.delta(Format::compact));
  }
};

TEST_F(DeltaPastTheEnd, OfAListIsRefused) {
  EXPECT_EQ(
      refusal_after({9, {4, 5, 6, 7, 8}, "ab"}, {9, {4, 5, 6, 7}, "ab"}),
      R"(component "Route", field "stops": a delta names an item past the end of its 2 items)");
}

TEST_F(DeltaPastTheEnd, OfAStringIsRefused) {
  EXPECT_THAT(refusal_after({9, {4, 5}, "a name that is long"}, {9, {4, 5}, "a name that is lone"}),
              HasSubstr(R"(field "name": a delta names an item past the end of its 2 items)"));
}

TEST_F(CompactTicks, ThatAreCutAnywhereAreNeverTakenForWhole) {
  world.create_with_uid("bus", Route{9, {4, 5, 7}, "ab"}).add_relation("In", world.global());
  v1::Tick start;
  start.mutable_snapshot();
  const v1::Tick whole = source.delta(Format::compact);
  for (std::size_t size = 1; size < whole.compact().size() - 5; ++size) {
    detail::WireMirror fresh{source.local().wire()};
    receive_piece(fresh, start);
    v1::Tick cut;
    cut.set_compact(whole.compact().substr(0, size));
    EXPECT_THROW(receive_piece(fresh, cut), Error) << size;
  }
}

TEST_F(CompactTicks, CarryAMalformedValueAsItIs) {
  const detail::WireSchema& schema = source.local().wire();
  const std::string malformed = "\x12\x7f";
  const std::string sound = "\x1a\x01x";
  for (const auto& [before, after] : {std::pair(sound, malformed), std::pair(malformed, sound)}) {
    detail::BitString bits;
    write_value(bits, schema, {0, {}, {}}, before, after);
    detail::BitReader in(bits.bytes());
    EXPECT_EQ(read_value(in, schema, {0, {}, {}}, before, {}), after);
  }
}

}  // namespace
}  // namespace tickwire::test
