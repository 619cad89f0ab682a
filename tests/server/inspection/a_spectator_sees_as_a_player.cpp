#include "feed_bench.hpp"
#include "games/chaos.hpp"
#include "games/sample_game.hpp"
#include "games/world_model.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

Simulation eventful_chaos(bool grid, bool far_rate) {
  return {sample_schema(), [=](Room& room) {
            set_up_chaos(room, grid);
            if (far_rate) room.set_far_rate(model_view_radius / 8, 7);
            room.systems().add("noise", [&room](Entity entity, const Body&) {
              Random& random = room.random();
              if (random.chance(0.05)) room.send(Bang{random.integer(0, 999)}, entity.id());
              if (random.chance(0.02)) room.send(Bang{-1}, visible_to(Team{1}));
            });
          }};
}

v1::Hello hello_in_format(std::uint32_t player, std::uint64_t format) {
  v1::Hello hello = debugger_hello(player);
  if (format == 0) hello.set_encoding(v1::ENCODING_PLAIN);
  if (format >= 2) hello.add_features(v1::FEATURE_COMPACT);
  // It sends no reports, so the room takes it to be far behind.
  if (format == 3) hello.add_features(v1::FEATURE_THINNING);
  return hello;
}

// Returns how many ticks had only their events.
int expect_shown_alike(const FeedBench::Guest& watcher, const FeedBench::Guest& player) {
  int thinned = 0;
  EXPECT_FALSE(watcher.shown.empty());
  for (const auto& [tick, shown] : watcher.shown) {
    const FeedBench::Guest::Shown& truth = player.shown.at(tick);
    EXPECT_EQ(shown.events, truth.events) << "tick " << tick;
    thinned += shown.state.empty() ? 1 : 0;
    if (shown.state.empty()) continue;
    EXPECT_EQ(shown.state, truth.state) << "tick " << tick;
    EXPECT_EQ(shown.me, truth.me) << "tick " << tick;
  }
  return thinned;
}

TEST(SeeAs, ItGetsWhatThePlayerDoesLiveAndFromTheRecording) {
  int thinned = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    const ScratchFolder folder;
    const bool far_rate = seed % 3 == 2;
    FeedBench live(eventful_chaos(seed % 3 != 0, far_rate),
                   {.seed = seed,
                    .last_tick = 130,
                    .record = folder / "room.rec",
                    .limits = {.lag = std::chrono::milliseconds(50)}});
    Random random(seed);
    const FeedBench::Guest& everything = live.admit(debugger_hello());
    std::vector<FeedBench::Guest*> players;
    std::vector<std::pair<FeedBench::Guest*, FeedBench::Guest*>> pairs;
    for (std::uint64_t tick = 0; live.tick(); ++tick) {
      if (tick % 20 == 1 && players.size() < 3)
        players.push_back(&live.admit(hello_of_player("p")));
      if (tick % 10 != 5 || tick > 100) continue;
      const auto index = random.integer<std::size_t>(0, players.size() - 1);
      const v1::Hello hello = hello_in_format(static_cast<std::uint32_t>(index + 1), tick / 10 % 4);
      pairs.emplace_back(&live.admit(hello), players[index]);
    }
    ASSERT_EQ(live.feed().finish(), std::nullopt);
    for (const auto& [watcher, player] : pairs) {
      thinned += expect_shown_alike(*watcher, *player);
      EXPECT_EQ(watcher->tick(), 130);
    }
    EXPECT_NE(players[0]->state(), everything.state());

    // A recording has far cells at every tick.
    if (far_rate) continue;
    FeedBench replay(folder / "room.rec");
    for (std::uint32_t i = 0; i < players.size(); ++i) {
      const FeedBench::Guest& watcher = replay.admit(hello_in_format(i + 1, i));
      while (replay.tick()) {
      }
      EXPECT_TRUE(watcher.shown == players[i]->shown) << "player " << i + 1;
    }
  }
  EXPECT_GT(thinned, 0);
}

class SeeAsRefusal : public testing::Test {
 protected:
  static void expect_refused(const FeedBench::Guest& guest, const std::string& cause,
                             const std::string& reason) {
    EXPECT_EQ(guest.last_word().value().cause(), cause);
    EXPECT_THAT(guest.last_word().value().reason(), HasSubstr(reason));
  }

  void SetUp() override { live_.tick(); }

  FeedBench live_{eventful_chaos(false, false), {}};
  FeedBench::Guest& ann_ = live_.admit(hello_of_player("ann"));
};

TEST_F(SeeAsRefusal, ItNeedsASpectatorsRights) {
  const FeedBench::Guest& stranger = live_.admit(debugger_hello(1), {.on_loopback_port = false});
  expect_refused(stranger, "spectator", "admits no spectators");

  v1::Hello cheat = hello_of_player("bob");
  cheat.set_see_as(1);
  expect_refused(live_.admit(cheat), "hello", "only a spectator");

  v1::ClientMessage inquiry;
  inquiry.set_inquiry("");
  ann_.send(inquiry);
  expect_refused(ann_, "protocol", "only a spectator");
  EXPECT_TRUE(ann_.findings().empty());
}

TEST_F(SeeAsRefusal, ThePlayerMustBeThere) {
  expect_refused(live_.admit(debugger_hello(2)), "player", "no player 2");

  const FeedBench::Guest& watcher = live_.admit(debugger_hello(1));
  v1::ClientMessage leave;
  leave.mutable_leave();
  ann_.send(leave);
  EXPECT_FALSE(watcher.last_word());
  live_.tick();
  expect_refused(watcher, "player", "player 1 has left");
}

}  // namespace
}  // namespace tickwire::test
