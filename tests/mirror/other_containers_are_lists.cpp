#include <gmock/gmock.h>

#include <deque>
#include <list>
#include <set>
#include <tickwire/matchers.hpp>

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

}  // namespace
}  // namespace containers
