#include <gmock/gmock.h>

#include <deque>
#include <tickwire/matchers.hpp>

#include "support/scratch_folder.hpp"
#include "support/tap.hpp"

namespace tickwire::test {
namespace {

using Speaks = MeteredRoom::Speaks;

struct Rover {
  float x = 0, y = 0;
};
struct Diary {
  int mood = 0;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Rover, (), (x, y))
BOOST_DESCRIBE_STRUCT(Diary, (), (mood, text))

Schema rover_schema() {
  Schema schema{"rovers"};
  schema.component<Rover>("Rover").precision(0.25).position(&Rover::x, &Rover::y);
  schema.component<Diary>("Diary");
  schema.component<int>("Fuel").owner_only();
  schema.event<Diary>("Told");
  return schema;
}

// A game whose first player has teams 0 and 1 at most. `shared` decides all that this player may
// know. `secret` decides who else sees each entity, and the diaries that the player cannot see.
class PairedGame {
 public:
  PairedGame(std::uint64_t seed, std::uint64_t secret_seed, Speaks speaks)
      : shared_(seed),
        secret_(secret_seed),
        room_({rover_schema(), [seed](Room& room) { set_up(room, seed % 2 == 0); }},
              {.record = secret_seed % 2 == 0 ? folder_ / "match.rec" : "",
               .checksum_interval = seed % 3 == 0 ? 1U : 5U}) {
    taps_.emplace_back(room_, true, speaks);
    for (int i = 0; i < 4; ++i) taps_.emplace_back(room_, true, any_format());
  }

  const Tap& player() const { return taps_[0]; }
  const Tap& rival() const { return taps_[1]; }

  void tick() {
    room_.run(1);
    for (Tap& tap : taps_) tap.catch_up();
    if (secret_.chance(0.02)) taps_.emplace_back(room_, false, any_format());
    change_players();
    for (Known& known : rovers_) change(known);
  }

 private:
  struct Known {
    EntityId id;
    /// Bits for team 0, team 1, the player, and that the player owns it.
    unsigned grants = 0;
    bool for_everyone = false;
    Diary diary;
  };

  static void set_up(Room& room, bool grid) {
    if (grid) room.use_grid(15);
    room.on_join([](Player player) { player.entity().set(Rover{}); });
  }

  Speaks any_format() { return static_cast<Speaks>(secret_.integer(0, 2)); }
  Player first() { return room_.room().find(PlayerId{1}).value(); }

  void change_players() {
    if (shared_.chance(0.15)) first().sees(Team{shared_.integer(0U, 1U)}, shared_.chance(0.6));
    first().entity().get<Rover>().x += static_cast<float>(shared_.integer(-3, 3));
    // Another player with both of its teams would share an excerpt with it, and that shows.
    const Player other = room_.room().find(PlayerId{secret_.integer(2U, 5U)}).value();
    const Team team{secret_.integer(0U, 5U)};
    if (team < Team{2}) other.sees(Team{0}, false), other.sees(Team{1}, false);
    other.sees(team, secret_.chance(0.6));
  }

  void change(Known& known) {
    Registry& world = room_.room().registry();
    const auto place = [&] { return static_cast<float>(shared_.integer(-30, 30)); };
    if (!world.find(known.id)) known = {world.create(Rover{place(), place()}, 0).id()};
    const Entity rover = world.get(known.id);
    if (shared_.chance(0.02)) return rover.destroy();
    if (shared_.chance(0.7)) rover.get<Rover>().x += static_cast<float>(shared_.integer(-9, 9)) / 2;
    if (shared_.chance(0.1)) ++rover.get<int>();
    if (shared_.chance(0.1)) shared_.chance(0.5) ? rover.add_tag("hot") : rover.remove_tag("hot");
    if (shared_.chance(0.2)) known.diary = {shared_.integer(0, 99), known.diary.text + "more"};
    if (shared_.chance(0.1)) {
      known.grants = shared_.integer(0U, 15U) & shared_.integer(0U, 15U);
      known.for_everyone = shared_.chance(0.2);
    }
    const bool hidden = known.grants == 0 && !known.for_everyone;
    rover.set(hidden ? Diary{secret_.integer(0, 9999), "hidden"} : known.diary);
    grant(known, rover);
    if (shared_.chance(0.05)) room_.room().send(known.diary, rover.id());
  }

  void grant(const Known& known, Entity rover) {
    Audience audience;
    if ((known.grants & 1U) != 0) audience.add(Team{0});
    if ((known.grants & 2U) != 0) audience.add(Team{1});
    if ((known.grants & 4U) != 0) audience.add(PlayerId{1});
    // Each rover keeps its other viewers for a few ticks.
    Random others(secret_seed_ + (room_.room().tick() + rover.id().index()) / 4 * 1000 +
                  rover.id().index());
    while (others.chance(0.5)) audience.add(Team{others.integer(2U, 5U)});
    while (others.chance(0.3)) audience.add(PlayerId{others.integer(2U, 5U)});
    known.for_everyone ? rover.remove<Audience>() : rover.set(audience);
    Owner owner;
    if (others.chance(0.5)) owner.team = Team{others.integer(2U, 5U)};
    if ((known.grants & 8U) != 0) owner.player = PlayerId{1};
    rover.set(owner);
  }

  Random shared_;
  Random secret_;
  std::uint64_t secret_seed_ = secret_();
  ScratchFolder folder_;
  MeteredRoom room_;
  std::deque<Tap> taps_;
  std::array<Known, 24> rovers_;
};

class PairedGames : public testing::TestWithParam<std::uint64_t> {};

TEST_P(PairedGames, ThatDifferInWhoElseSeesGiveAPlayerTheSameBytes) {
  for (const Speaks speaks : {Speaks::compact, Speaks::packed, Speaks::plain}) {
    PairedGame one(GetParam(), 2 * GetParam(), speaks);
    PairedGame other(GetParam(), 2 * GetParam() + 1, speaks);
    for (int tick = 0; tick < 80; ++tick) {
      one.tick();
      other.tick();
      ASSERT_TRUE(one.player().tick_bytes() == other.player().tick_bytes())
          << "at tick " << tick << ", in format " << static_cast<int>(speaks);
    }
    EXPECT_GT(one.player().tick_bytes().size(), 1500U);
    EXPECT_NE(one.rival().state(), other.rival().state());
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, PairedGames, testing::Range<std::uint64_t>(1, 7));

TEST(Teleport, IntoViewDoesNotTellFromWhere) {
  const auto bytes_after = [](float from) {
    Harness game{rover_schema(), [](Room& room) { room.use_grid(10); }};
    const TestClient& ann = game.join("ann");
    game.room().players().at(0).entity().set(Rover{});
    const Entity rover = game.room().registry().create(Rover{from, 0});
    game.tick();
    const std::size_t before = ann.received().size();
    rover.set(Rover{1, 1});
    game.tick();
    EXPECT_TRUE(ann.registry().find(rover));
    return ann.received().substr(before);
  };
  EXPECT_EQ(bytes_after(500), bytes_after(-900));
}

// An entity of 2 kB, which ann has had for a while.
class MovingEntity : public testing::Test {
 protected:
  MovingEntity() {
    player.sees(Team{1});
    player.entity().set(Rover{});
    game.tick();
  }

  void expect_no_resending(const std::function<void()>& change) {
    const std::size_t before = ann.received().size();
    change();
    game.tick();
    EXPECT_LT(ann.received().size() - before, 60U) << "change " << ++changes;
    EXPECT_TRUE(ann.registry().find(rover));
    EXPECT_THAT(ann, InSync());
  }

  Harness game{rover_schema(), [](Room& room) { room.use_grid(10); }};
  TestClient& ann = game.join("ann");
  Player player = game.room().players().at(0);
  Entity rover = game.room().registry().create_with_uid(std::string(100, 'u'), Rover{1, 1},
                                                        Diary{1, std::string(2000, 'd')});
  int changes = 0;
};

// Games test their secrets by searching these bytes.
TEST_F(MovingEntity, HasItsTextsWholeInWhatAClientReceived) {
  for (const char* text : {"first", "second", "third", "fourth"}) {
    rover.get<Rover>().x += 1;
    game.room()
        .registry()
        .create_with_uid(text + std::string(" uid"), Diary{1, text + std::string(" diary")},
                         visible_to(Team{1}))
        .add_tag(text + std::string(" tag"));
    game.tick();
    for (const char* kind : {" uid", " diary", " tag"}) {
      EXPECT_THAT(ann.received(), testing::HasSubstr(text + std::string(kind)));
    }
  }
}

TEST_F(MovingEntity, IsNotSentAgainWhenItChangesCell) {
  expect_no_resending([&] { rover.set(Rover{-5, 1}); });
  expect_no_resending([&] { rover.set(Rover{-5, -5}).add_tag("t").get<Diary>().text += "!"; });
  // Into a cell that comes into view in the same tick.
  game.room().registry().create(Rover{55, 0});
  game.tick();
  expect_no_resending([&] {
    rover.set(Rover{56, 0});
    player.entity().set(Rover{57, 0});
  });
}

TEST_F(MovingEntity, IsNotSentAgainWhenItChangesAudience) {
  player.sees(Team{2});
  for (const Audience& audience :
       {visible_to(Team{1}), visible_to(Team{1}, Team{3}), visible_to(Team{2}),
        visible_to(Team{1}, Team{2}), visible_to(player.id())}) {
    expect_no_resending([&] { ++rover.set(audience).get<Diary>().mood; });
  }
  expect_no_resending([&] { rover.remove<Audience>(); });
  ++rover.get<Rover>().x;
  game.tick();
  ann.on_change<Rover>([](ConstEntity, const Rover*, const Rover*) { ADD_FAILURE(); });
  expect_no_resending([&] { rover.set(visible_to(Team{1})); });
}

TEST_F(MovingEntity, IsNotSentAgainWhenThePlayerChangesTeams) {
  expect_no_resending([&] { rover.set(visible_to(Team{0}, Team{1}, player.id())); });
  expect_no_resending([&] { player.sees(Team{0}); });
  expect_no_resending([&] { player.sees(Team{0}, false); });
  expect_no_resending([&] { player.sees(Team{1}, false); });
}

TEST_F(MovingEntity, ThatDiesAsThePlayerChangesTeamsIsKnownToBeDestroyed) {
  rover.set(visible_to(player.id()));
  const Entity stays = game.room().registry().create(Rover{1, 1}, visible_to(player.id()));
  game.tick();
  std::vector<Removal> removals;
  ann.on_remove([&](ConstEntity, Removal why) { removals.push_back(why); });
  rover.destroy();
  player.sees(Team{5});
  game.tick();
  EXPECT_THAT(removals, testing::ElementsAre(Removal::destroyed));
  EXPECT_TRUE(ann.registry().find(stays));
}

}  // namespace
}  // namespace tickwire::test
