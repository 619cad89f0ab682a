#include <gmock/gmock.h>

#include <boost/container/static_vector.hpp>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <tickwire/matchers.hpp>
#include <variant>

namespace containers {
namespace {

using testing::ElementsAre;

struct Shelf {
  std::set<std::string> titles;
  std::deque<int> queue;
  std::list<std::multiset<int>> piles;
};
BOOST_DESCRIBE_STRUCT(Shelf, (), (titles, queue, piles))

struct PlainShelf {
  std::vector<std::string> titles;
};
BOOST_DESCRIBE_STRUCT(PlainShelf, (), (titles))

template <class T>
tickwire::Schema schema_of() {
  tickwire::Schema schema{"shelves"};
  schema.component<T>("Shelf");
  return schema;
}

TEST(Containers, SetsDequesAndListsReplicateAndMatchVectors) {
  tickwire::Harness game{schema_of<Shelf>(), [](tickwire::Room&) {}};
  auto& same = game.spectate();
  auto& plain = game.connect(schema_of<PlainShelf>());
  const tickwire::Entity world = game.room().registry().global();
  world.set(Shelf{{"b", "a"}, {3, 1}, {{2, 2, 1}}});
  game.tick();
  world.get<Shelf>().titles = {"c", "b"};
  game.tick();
  const auto& shelf = same.registry().global().get<Shelf>();
  EXPECT_THAT(shelf.titles, ElementsAre("b", "c"));
  EXPECT_THAT(shelf.queue, ElementsAre(3, 1));
  EXPECT_THAT(shelf.piles, ElementsAre(ElementsAre(1, 2, 2)));
  EXPECT_THAT(plain.registry().global().get<PlainShelf>().titles, ElementsAre("b", "c"));
}

struct Route {
  std::pair<float, float> at;
  std::vector<std::pair<std::string, int>> stops;
  std::map<std::pair<int, int>, std::pair<bool, std::pair<int, double>>> tiles;
  std::set<std::pair<int, int>> seen;

  friend bool operator==(const Route&, const Route&) = default;
};
BOOST_DESCRIBE_STRUCT(Route, (), (at, stops, tiles, seen))

struct Couple {
  std::int64_t first = 0;
  std::string second;
};
BOOST_DESCRIBE_STRUCT(Couple, (), (first, second))

TEST(Pairs, ReplicateInEveryPlaceAndEncoding) {
  tickwire::Schema schema{"routes"};
  schema.component<Route>("Route").precision(0.5).position(&Route::at);
  tickwire::Harness game{schema, [](tickwire::Room&) {}};
  auto& packed = game.spectate();
  auto& plain = game.connect({.encoding = tickwire::Encoding::plain});
  const tickwire::Entity van = game.room().registry().create(
      Route{{1, 2}, {{"mill", 3}}, {{{4, 5}, {true, {6, 7.5}}}}, {{8, 9}, {-1, 0}}});
  game.tick();
  van.get<Route>().at.second = 2.6F;
  van.get<Route>().stops.emplace_back("inn", -4);
  game.tick();
  Route expected = van.get<Route>();
  expected.at.second = 2.5F;
  for (const auto* client : {&packed, &plain}) {
    EXPECT_TRUE(client->registry().get(van).get<Route>() == expected);
  }
}

TEST(Pairs, AreStructsOfFirstAndSecond) {
  tickwire::Harness game{schema_of<std::pair<int, std::string>>(), [](tickwire::Room&) {}};
  auto& other = game.connect(schema_of<Couple>());
  game.room().registry().global().set(std::pair<int, std::string>{7, "seas"});
  game.tick();
  const auto& couple = other.registry().global().get<Couple>();
  EXPECT_EQ(std::pair(couple.first, couple.second),
            std::pair(std::int64_t{7}, std::string("seas")));
}

TEST(Pairs, AsAlternativesAreMatchedByWhatTheyHold) {
  using Sent = std::variant<std::pair<float, float>, std::pair<long long, bool>>;
  using Read = std::variant<int, std::pair<long, bool>>;
  tickwire::Harness game{schema_of<Sent>(), [](tickwire::Room&) {}};
  auto& other = game.connect(schema_of<Read>());
  game.room().registry().global().set(Sent{std::pair{7LL, true}});
  game.tick();
  EXPECT_EQ(other.registry().global().get<Read>(), (Read{std::pair{7L, true}}));
}

enum class Perk : std::uint8_t { armour, speed, flying };
enum class OldPerk : std::uint8_t { armour, speed };
BOOST_DESCRIBE_ENUM(Perk, armour, speed, flying)
BOOST_DESCRIBE_ENUM(OldPerk, armour, speed)

TEST(Containers, ASetLeavesOutAnEnumeratorThatTheReaderLacks) {
  tickwire::Harness game{schema_of<std::set<Perk>>(), [](tickwire::Room&) {}};
  auto& old = game.connect(schema_of<std::set<OldPerk>>());
  game.room().registry().global().set(std::set{Perk::speed, Perk::flying});
  game.tick();
  EXPECT_THAT(old.registry().global().get<std::set<OldPerk>>(), ElementsAre(OldPerk::speed));
}

TEST(Containers, ACommandThatOverflowsOneIsOnlyRejected) {
  using Few = boost::container::static_vector<int, 2>;
  tickwire::Schema few{"lists"};
  few.command<Few>("Pick");
  tickwire::Schema many{"lists"};
  many.command<std::vector<int>>("Pick");
  tickwire::Harness game{
      few, [](tickwire::Room& room) { room.on_command([](tickwire::Player, const Few&) {}); }};
  auto& ann = game.connect(many, {.name = "ann"});
  std::vector<std::uint64_t> rejected;
  ann.on_rejected([&](std::uint64_t command, std::string_view) { rejected.push_back(command); });
  ann.send(std::vector{1, 2, 3});
  ann.send(std::vector{1, 2});
  ASSERT_TRUE(game.tick_until([&] { return ann.acked() == 2; }));
  EXPECT_THAT(rejected, ElementsAre(1));
}

}  // namespace
}  // namespace containers
