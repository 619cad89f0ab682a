#include <filesystem>

#include "c_mirror.hpp"
#include "support/running_server.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

namespace first {
BOOST_DEFINE_ENUM_CLASS(Mood, calm, cross)
struct Purse {
  int coins = 0;
  Mood mood = Mood::cross;
};
struct Earn {
  int coins = 0;
};
BOOST_DESCRIBE_STRUCT(Purse, (), (coins, mood))
BOOST_DESCRIBE_STRUCT(Earn, (), (coins))

Simulation purses() {
  Schema schema{"purses"};
  schema.component<Purse>("Purse");
  schema.command<Earn>("Earn");
  return {schema, [](Room& room) {
            room.on_join([](Player player) { player.entity().set(Purse{}); });
            room.on_command([](Player player, const Earn& earn) {
              player.entity().get<Purse>().coins += earn.coins;
            });
          }};
}
}  // namespace first

/// Its types, fields and enumerators have other numbers, and some have other names.
namespace second {
BOOST_DEFINE_ENUM_CLASS(Mood, glad, angry, sad, calm)
struct Wallet {
  Mood mood = Mood::glad;
  std::int64_t gold = 0;
};
struct Earn {
  bool twice = false;
  int coins = 0;
};
BOOST_DESCRIBE_STRUCT(Wallet, (), (mood, gold))
BOOST_DESCRIBE_STRUCT(Earn, (), (twice, coins))

Simulation purses() {
  Schema schema{"purses"};
  schema.component<int>("Age");
  schema.component<Wallet>("Wallet").formerly("Purse").formerly(&Wallet::gold, "coins");
  schema.formerly(Mood::angry, "cross");
  schema.command<Earn>("Earn");
  return {schema, [](Room& room) {
            room.on_join([](Player player) { player.entity().set(Wallet{}); });
            room.on_command([](Player player, const Earn& earn) {
              player.entity().get<Wallet>().gold += earn.coins;
            });
          }};
}
}  // namespace second

class ACClient : public testing::Test {
 protected:
  ACClient() { options_.listen = "127.0.0.1:" + std::to_string((*server_)->port()); }

  CMirror connect(const char* secret = nullptr) {
    const tw_options options{.size = sizeof options, .name = "ann", .secret = secret};
    tw_mirror* mirror = nullptr;
    succeeded(tw_connect(options_.listen.c_str(), &options, &mirror));
    CMirror ann{mirror};
    poll_until(ann, [&] { return ann.info().entity != 0; });
    return ann;
  }

  static void poll_until(const CMirror& mirror, const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!done()) {
      if (succeeded(tw_poll(mirror, 1)) == TW_ENDED) throw Error(mirror.info().close_text);
      if (std::chrono::steady_clock::now() > deadline) throw Error("it never happened");
    }
  }

  static void earn(const CMirror& mirror, int coins) {
    const std::uint64_t number = mirror.send("Earn", "{\"coins\": " + std::to_string(coins) + "}");
    poll_until(mirror, [&] { return mirror.info().acked == number; });
  }

  static std::int64_t coins_of(const CMirror& mirror) {
    const tw_value* purse = nullptr;
    succeeded(tw_get(mirror, mirror.info().entity, "Purse", &purse));
    return tw_member(purse, "coins")->integer;
  }

  ScratchFolder folder_;
  ServerOptions options_{.room = {.save = folder_ / "world"}};
  std::optional<RunningServer> server_{std::in_place, first::purses(), options_};
};

TEST_F(ACClient, KeepsItsNamesAndCommandsWhenAnotherVersionOfTheGameReturns) {
  const CMirror ann = connect();
  const tw_value moods = json_value(R"({"calm": 10, "cross": 20})");
  tw_column* purses = ann.column<std::array<int, 2>>(
      "Purse", {{"coins", TW_AS_INT32, 0}, {"mood", TW_AS_INT32, 4, &moods}});
  const tw_value fewer = json_value(R"({"calm": 10})");
  tw_column* older = ann.column<int>("Purse", {{"mood", TW_AS_INT32, 0, &fewer}});
  earn(ann, 5);

  server_.reset();
  poll_until(ann, [&] { return ann.info().state == TW_RECONNECTING; });
  ann.send("Earn", R"({"coins": 30})");
  EXPECT_EQ(coins_of(ann), 5);
  server_.emplace(second::purses(), options_);
  earn(ann, 200);

  EXPECT_EQ(coins_of(ann), 235);
  EXPECT_EQ(rows_of<int>(older).at(EntityId(ann.info().entity)), 0);
  EXPECT_EQ((rows_of<std::array<int, 2>>(purses).at(EntityId(ann.info().entity))),
            (std::array{235, 20}));
}

TEST_F(ACClient, HearsWhichCommandsARollbackLost) {
  const CMirror ann = connect();
  earn(ann, 5);
  server_.reset();
  std::filesystem::copy(folder_ / "world", folder_ / "older");
  server_.emplace(first::purses(), options_);
  earn(ann, 30);
  server_.reset();
  std::filesystem::rename(folder_ / "older", folder_ / "world");
  server_.emplace(first::purses(), options_);

  std::vector<std::int64_t> lost;
  poll_until(ann, [&] {
    for (tw_notice notice{.size = sizeof notice}; tw_next(ann, &notice) == TW_OK;) {
      if (notice.kind != TW_ROLLED_BACK) continue;
      const tw_value& commands = *tw_member(notice.value, "lost_commands");
      for (const tw_value& each : std::span(commands.items, commands.count))
        lost.push_back(each.integer);
      return true;
    }
    return false;
  });
  EXPECT_THAT(lost, testing::ElementsAre(2));
  EXPECT_EQ(coins_of(ann), 5);
}

TEST_F(ACClient, ResumesWithItsSecret) {
  const CMirror ann = connect();
  earn(ann, 5);
  EXPECT_EQ(tw_disconnect(ann), TW_OK);
  EXPECT_EQ(tw_poll(ann, 0), TW_ENDED);
  const tw_value nothing = json_value("{}");
  EXPECT_EQ(tw_send(ann, "Earn", &nothing, nullptr), TW_ENDED);
  EXPECT_EQ(coins_of(connect(ann.info().secret)), 5);
}

}  // namespace
}  // namespace tickwire::test
