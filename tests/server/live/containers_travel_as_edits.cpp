#include <tickwire/matchers.hpp>
#include <tickwire/replay.hpp>

#include "games/stash.hpp"
#include "support/scratch_folder.hpp"
#include "support/tap.hpp"

namespace tickwire::test {
namespace {

class EditedContainers : public testing::TestWithParam<std::uint64_t> {};

TEST_P(EditedContainers, ReachPlainAndPackedMirrorsOnEveryTick) {
  const ScratchFolder folder;
  Harness game{stash::simulation(), {.seed = GetParam(), .record = folder / "stash.rec"}};
  std::vector<TestClient*> clients;
  for (int tick = 0; tick < 80 && !HasFailure(); ++tick) {
    if (tick % 10 == 0 && clients.size() < 4) {
      const Encoding encoding = clients.size() == 1 ? Encoding::plain : Encoding::packed;
      clients.push_back(&game.connect({.name = tick % 20 == 0 ? "ann" : "", .encoding = encoding}));
      clients.back()->on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    }
    game.tick();
    for (const TestClient* client : clients) EXPECT_THAT(*client, InSync()) << "at tick " << tick;
  }
  game.stop();
  const Verification verification = verify(stash::simulation(), folder / "stash.rec");
  EXPECT_TRUE(verification) << verification;
}

TEST_P(EditedContainers, ReachAClientOfVersion1Too) {
  MeteredRoom room(stash::simulation(), {.seed = GetParam(), .checksum_interval = 1});
  Tap old(room, false, MeteredRoom::Speaks::packed);
  Tap today(room, false, MeteredRoom::Speaks::compact);
  for (int tick = 0; tick < 60; ++tick) {
    room.run(1);
    old.catch_up();
    today.catch_up();
  }
  EXPECT_EQ(old.state(), today.state());
  EXPECT_LT(today.tick_bytes().size(), old.tick_bytes().size() / 4);
}

INSTANTIATE_TEST_SUITE_P(Seeds, EditedContainers, testing::Range<std::uint64_t>(1, 5));

// Every container has 2,000 items that differ, so that to send one again takes kilobytes.
class OneEdit : public testing::Test {
 protected:
  OneEdit() {
    stash::Stash all;
    Random random(1);
    all.log.emplace();
    all.bag.inside.resize(2);
    for (int i = 0; i < 2000; ++i) {
      const int number = random.integer(0, 30'000);
      const stash::Point point{number / 4.0, random.integer(0, 30'000) / 4.0};
      const std::string word = std::to_string(i * 7919);
      all.text += static_cast<char>('a' + number % 26);
      all.numbers.push_back(number);
      all.bits.push_back(number % 2 == 0);
      all.path.push_back(point);
      all.sorted.insert(i * 100 + number % 50);
      all.words.insert(word);
      all.places[i * 10] = point;
      all.lists[word] = {number, i};
      all.log->push_back(word);
      all.bag.inside[1].inside.push_back({word, number, {}});
    }
    all.grid.assign(2, {all.numbers.begin(), all.numbers.end()});
    chest.set(all).set_link(chest, all);
    room.run(1);
  }

  /// Of the whole tick, for a component and for a link. The mirror checks every tick's checksum.
  void expect_cost(double most, const std::function<void(stash::Stash&)>& edit) {
    edit(chest.get<stash::Stash>());
    EXPECT_LE(room.run(1).bytes_per_client, most) << "edit " << ++edits;
    edit(chest.get_link<stash::Stash>(chest));
    EXPECT_LE(room.run(1).bytes_per_client, most + 3) << "edit " << edits << " of a link";
  }

  MeteredRoom room{{stash::simulation().schema, [](Room&) {}}, {.checksum_interval = 1}};
  const Client& client = room.add_mirror(false);
  Entity chest = room.room().registry().create();
  int edits = 0;
};

TEST_F(OneEdit, OfAListCostsAboutItsItem) {
  expect_cost(24, [](auto& all) { all.numbers[1000] += 5; });
  expect_cost(24, [](auto& all) { all.numbers.erase(all.numbers.begin() + 700); });
  expect_cost(24, [](auto& all) { all.bits.insert(all.bits.begin() + 900, true); });
  expect_cost(24, [](auto& all) { all.tiles[150] = 9; });
  expect_cost(30, [](auto& all) { all.path.push_back({5, 6}); });
  expect_cost(24, [](auto& all) { all.path.pop_front(); });
  expect_cost(30, [](auto& all) { all.log->push_front("eight by"); });
  expect_cost(30, [](auto& all) { all.text.insert(500, "eight by"); });
}

TEST_F(OneEdit, OfASetOrAMapCostsAboutItsItem) {
  expect_cost(24, [](auto& all) { all.sorted.insert(70'075); });
  expect_cost(24, [](auto& all) { all.words.erase("7919"); });
  expect_cost(24, [](auto& all) { all.places[500].x += 1; });
  expect_cost(30, [](auto& all) { all.places[505] = {1, 2}; });
  expect_cost(30, [](auto& all) { all.lists["7919"].push_back(3); });
}

TEST_F(OneEdit, DeepInsideCostsAboutItsItem) {
  expect_cost(28, [](auto& all) { all.grid[1][1500] = 7; });
  expect_cost(30, [](auto& all) { all.bag.inside[1].inside[800].name += '!'; });
}

TEST_F(OneEdit, AtBothEndsCostsNothingForWhatLiesBetween) {
  expect_cost(34, [](auto& all) {
    all.path.pop_front();
    all.path.push_back({7, 8});
  });
  expect_cost(30, [](auto& all) {
    all.bits.erase(all.bits.begin());
    all.bits.push_back(false);
  });
  expect_cost(130, [](auto& all) { all.text = all.text.substr(100) + std::string(100, '.'); });
}

TEST_F(OneEdit, ManyTimesOverCostsAboutThatMany) {
  expect_cost(20 + 100 * 3, [](auto& all) {
    for (int i = 99; i >= 0; --i) all.numbers.erase(all.numbers.begin() + 20 * i);
  });
  expect_cost(20 + 400 * 2, [](auto& all) {
    std::erase_if(all.sorted, [](int number) { return number / 100 % 5 == 0; });
  });
  expect_cost(40 + 2000 * 0.25, [](auto& all) {
    for (auto& [key, place] : all.places) place.x += key % 20 == 0 ? 0.5 : 1;
    all.places[-1] = {};
  });
}

}  // namespace
}  // namespace tickwire::test
