#include <cmath>
#include <limits>
#include <random>

#include "sample_types.hpp"
#include "schema/typed/blend.hpp"

namespace samples {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
Peer<T> with_precision(double step) {
  Schema schema{"test"};
  schema.component<T>("Thing").precision(step);
  return Peer<T>{schema};
}

TEST(Values, EveryKindOfFieldArrives) {
  const Peer<Everything> peer;
  EXPECT_EQ(peer.receive(peer, filled()), filled());
  EXPECT_EQ(peer.receive(peer, Everything{}, filled()), Everything{});
}

TEST(Values, AComponentNeedNotBeAStruct) {
  const auto arrives = []<class T>(const T& value) {
    const Peer<T> peer;
    return peer.receive(peer, value) == value && peer.receive(peer, T{}, value) == T{};
  };
  EXPECT_TRUE(arrives(-5));
  EXPECT_TRUE(arrives(std::string(300, '\0')));
  EXPECT_TRUE(arrives(Color::blue));
  EXPECT_TRUE(arrives(glm::vec3{1, 2, 3}));
  EXPECT_TRUE(arrives(std::optional<int>{0}));
  EXPECT_TRUE(arrives(std::variant<int, Point>{Point{}}));
  EXPECT_TRUE(arrives(std::monostate{}));
}

TEST(Values, BytesAreCanonical) {
  using namespace std::string_literals;
  EXPECT_EQ(Peer<Point>{}.encode({0, 0}), "");
  EXPECT_EQ(Peer<Point>{}.encode({0, -0.0F}), "\x15\0\0\0\x80"s);
  EXPECT_EQ(Peer<int>{}.encode(-2), "\x08\x03");
  using Map = std::map<int, int, std::greater<>>;
  EXPECT_EQ(Peer<Map>{}.encode({{1, 0}, {-2, 0}}), "\x0A\x02\x08\x03\x0A\x02\x08\x02");
}

TEST(Values, ExactFloatsKeepEveryBit) {
  const Peer<float> peer;
  for (const std::uint32_t bits : {0x80000000U, 0x7F800001U, 0xFFC12345U, 0x7F800000U, 1U}) {
    EXPECT_EQ(std::bit_cast<std::uint32_t>(peer.receive(peer, std::bit_cast<float>(bits))), bits);
  }
}

TEST(Values, PreciseOnesArriveWithinHalfAStepAndDoNotDrift) {
  std::mt19937_64 random{1};
  for (const double step : {0.01, 0.03, 1.0 / 3, 0x1p-10, 5.0, 1e-15, 1e15}) {
    const auto peer = with_precision<double>(step);
    for (int i = 0; i < 200; ++i) {
      const double sent =
          step * std::ldexp(std::uniform_real_distribution{-1.0, 1.0}(random), i % 70);
      const double got = peer.receive(peer, sent);
      ASSERT_LE(std::fabs(got - sent), (step / 2) + (std::fabs(sent) * 0x1p-51)) << step;
      ASSERT_EQ(peer.receive(peer, got), got) << step;
    }
  }
}

TEST(Values, NanInfinitiesAndHugeOnesSurviveAPrecision) {
  const auto peer = with_precision<double>(0.01);
  for (const double value : {infinity, -infinity, 1.7e308, -1e17}) {
    EXPECT_EQ(peer.receive(peer, value), value);
  }
  EXPECT_TRUE(std::isnan(peer.receive(peer, std::nan(""))));
  const auto narrow = with_precision<float>(0.01);
  EXPECT_EQ(narrow.receive(narrow, -std::numeric_limits<float>::max()),
            -std::numeric_limits<float>::max());
}

TEST(Values, TheMostSpecificPrecisionWins) {
  Schema schema{"test"};
  schema.component<Everything>("Thing")
      .precision(&Everything::described, &glm::vec2::y, 2)
      .precision(&Everything::described, 0.5)
      .precision(&Everything::y, 0.01F)
      .precision(0.1);
  std::map<std::string, double> steps;
  const Peer<Everything> peer{schema};
  for (const Lane& lane : peer.wire().types()[0].lanes) steps[lane.name] = lane.precision.step();
  EXPECT_EQ(steps.at("described.y"), 2);
  EXPECT_EQ(steps.at("described.x"), 0.5);
  EXPECT_EQ(steps.at("y"), 0.01);
  EXPECT_EQ(steps.at("ends.1.x"), 0.1);
  EXPECT_EQ(steps.at("numbers.i32"), 0);
}

TEST(Values, OneThatIsTooDeepToReadIsNotWritten) {
  Tree tree;
  for (int depth = 1; depth < max_nesting; ++depth) tree = Tree{depth, {tree}};
  const Peer<Tree> peer;
  EXPECT_EQ(peer.receive(peer, tree), tree);
  EXPECT_THAT(error_of([&] { peer.encode(Tree{0, {tree}}); }), HasSubstr("nested more than 100"));
}

TEST(Lanes, OfExactFloatsSortAsTheNumbersDo) {
  const Peer<double> peer;
  std::vector<std::int64_t> lanes;
  for (const double value : {-infinity, -2.0, -1e-300, -0.0, 0.0, 1e-300, 1.0, infinity}) {
    lanes.push_back(peer.lanes(value)[0]);
  }
  EXPECT_EQ(std::adjacent_find(lanes.begin(), lanes.end(), std::greater_equal{}), lanes.end());
}

TEST(Lanes, SplittingAndJoiningAgreeWithTheEncoder) {
  const auto peer = with_precision<Everything>(0.001);
  const std::array entities{EntityId{4}};
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const std::string bytes = peer.wire().random_message(0, seed, entities);
    const Everything value = peer.decode(bytes);
    ASSERT_EQ(peer.encode(value), bytes);
    std::vector<std::int64_t> lanes(peer.wire().types()[0].lanes.size());
    std::string rest = "stale";
    peer.wire().split(0, bytes, lanes.data(), rest);
    ASSERT_EQ(lanes, peer.lanes(value));
    std::string joined;
    peer.wire().join(0, lanes.data(), rest, joined);
    ASSERT_EQ(joined, bytes);
  }
}

struct Board {
  std::array<int, 250> first{};
  std::array<int, 7> too_many{};
  std::array<int, 6> last{};
  bool operator==(const Board&) const = default;
};
BOOST_DESCRIBE_STRUCT(Board, (), (first, too_many, last))

TEST(Lanes, AFieldPastTheLimitJoinsTheRest) {
  const Peer<Board> peer;
  EXPECT_THAT(peer.wire().types()[0].in_lanes, ElementsAre(true, false, true));
  EXPECT_EQ(peer.wire().types()[0].lanes.size(), max_lanes);
  const Board board{{1}, {2}, {3}};
  EXPECT_EQ(peer.receive(peer, board), board);
}

TEST(Lanes, ManyObjectsGiveOneRowEach) {
  const auto peer = with_precision<Point>(0.5);
  std::vector<Point> sent(700);
  std::vector<Point> got(sent.size());
  std::vector<const void*> from;
  std::vector<void*> to;
  for (std::size_t i = 0; i < sent.size(); ++i) {
    sent[i] = {static_cast<float>(i), -0.5F};
    from.push_back(&sent[i]);
    to.push_back(&got[i]);
  }
  std::vector<std::int64_t> rows(2 * sent.size());
  Encoder{peer.local, 0}.read_lanes(from.data(), sent.size(), rows.data());
  EXPECT_THAT(std::span{rows}.last(2), ElementsAre(1398, -1));
  Decoder{peer.wire(), 0, peer.local, 0}.write_lanes(rows.data(), got.size(), to.data());
  EXPECT_EQ(got, sent);
}

TEST(Blend, InterpolatesNumbersAndStepsTheRest) {
  Everything a;
  a.numbers.u64 = UINT64_MAX - 4;
  a.maybe = 8;
  Everything b = filled();
  b.numbers.f64 = infinity;
  Everything out;
  blend(type_of<Everything>(), {}, &a, &b, 0.25, &out);
  Everything expected = a;
  expected.x = 0.375F;
  expected.numbers = {true, -32, 16384, 5, INT64_MIN / 4, UINT64_MAX - 3, 0.025F};
  expected.ends[1] = {0.75F, 1};
  expected.maybe = 6;
  expected.described = {1.25F, 1.5F};
  expected.adapted = {1.75F, 2, 2.25F};
  EXPECT_EQ(out, expected);
  blend(type_of<Everything>(), {}, &a, &b, 1, &out);
  EXPECT_EQ(out, b);
}

}  // namespace
}  // namespace samples
