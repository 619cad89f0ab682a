#include <gmock/gmock.h>

#include <tickwire/matchers.hpp>

#include "bench/lossy_links.hpp"
#include "bench/thin_links.hpp"
#include "games/ledger_game.hpp"
#include "swarm.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using testing::Each;

constexpr Network lossy_quic{.latency = 50ms, .loss = 0.05, .transport = Network::Transport::quic};

// A small swarm with one player, on a link with 5% loss.
class Parity : public testing::Test {
 protected:
  void start(RoomLimits limits = {}, const Network& network = lossy_quic) {
    game.emplace(thin_links::with_beats(swarm::simulation()),
                 RoomOptions{.settings = {{"entities", "300"}}, .limits = limits});
    ann = &game->connect({.name = "ann"}, network);
    beats.emplace(*ann);
    run(3);
  }

  thin_links::Course run(double seconds) {
    const std::uint64_t before = ann->link_bytes();
    const thin_links::Course course = thin_links::follow(*game, *ann, seconds);
    link_rate = static_cast<double>(ann->link_bytes() - before) / seconds;
    overhead = link_rate / course.bytes_per_second;
    return course;
  }

  std::optional<Harness> game;
  TestClient* ann = nullptr;
  std::optional<thin_links::BeatCheck> beats;
  // Of the last run: the link's bytes a second, and those over the stream's.
  double link_rate = 0;
  double overhead = 0;
};

TEST_F(Parity, EndsWhenTheLossDoes) {
  start();
  EXPECT_EQ(ann->transport(), "udp");
  run(2);
  EXPECT_GT(overhead, 2);
  ann->network().loss = 0;
  run(50);
  run(2);
  EXPECT_LT(overhead, 1.4);
}

TEST_F(Parity, GivesWayOnALinkThatCarriesOnlyTheStream) {
  start({.lag = 500ms});
  run(2);
  ann->network().bytes_per_second = static_cast<std::size_t>(0.75 * link_rate);
  ann->network().buffered = true;
  run(20);
  const thin_links::Course course = run(40);
  EXPECT_LT(overhead, 1.5);
  EXPECT_GT(course.ticks_per_second(), 50);
  EXPECT_LT(course.behind_at(0.99), 0.5);
}

TEST_F(Parity, IsNotWhatALinkTooThinForTheStreamGets) {
  start({.lag = 500ms});
  run(2);
  ann->network().bytes_per_second = static_cast<std::size_t>(0.3 * link_rate);
  ann->network().buffered = true;
  run(10);
  const thin_links::Course course = run(20);
  EXPECT_LT(overhead, 1.4);
  EXPECT_LT(course.ticks_per_second(), 40);
  EXPECT_LT(course.behind_at(0.5), 0.5);
  EXPECT_LT(course.behind_at(0.99), 1.5);
  ann->network() = {};
  game->tick(300);
  game->settle();
  EXPECT_THAT(*ann, InSync());
  EXPECT_EQ(beats->faults(), 0);
}

TEST_F(Parity, CountsAgainstABudget) {
  start();
  const double stream = run(2).bytes_per_second;
  game->room().players().at(0).set_budget(static_cast<std::size_t>(1.3 * stream));
  run(5);
  EXPECT_GT(run(20).ticks_per_second(), 55) << "the stream alone fits";
  EXPECT_LT(overhead, 1.6);
}

TEST_F(Parity, LossAloneDoesNotPassForAThinLink) {
  for (const auto transport : {Network::Transport::tcp, Network::Transport::quic}) {
    for (const auto burst : {0ms, 30ms}) {
      start({.lag = 500ms},
            {.latency = 50ms, .loss = 0.05, .burst = burst, .transport = transport});
      const thin_links::Course course = run(30);
      EXPECT_GT(course.ticks_per_second(), 57) << ann->transport() << ' ' << burst.count();
      EXPECT_LT(course.behind_at(0.99), 0.4) << ann->transport() << ' ' << burst.count();
    }
  }
}

TEST_F(Parity, AnOutageCostsNoTickAndNoConnection) {
  start();
  ann->on_state([](ClientState) { ADD_FAILURE() << "the state changed"; });
  ann->network().loss = 1;
  EXPECT_GT(run(2).behind.back(), 1.9);
  ann->network().loss = 0.05;
  EXPECT_LT(run(1).behind.back(), 0.3);
  EXPECT_THAT(run(1).strides, Each(1));
  game->settle();
  EXPECT_EQ(beats->faults(), 0);
}

// The ticks until the room has each of 400 commands, which are sent four a second.
std::vector<double> command_delays(Network::Transport transport) {
  Harness game{thin_links::with_beats({ledger::schema(), ledger::rules})};
  Network link = lossy_quic;
  link.transport = transport;
  TestClient& ann = game.join("ann", link);
  const auto& entries = game.room().players().at(0).entity().get<ledger::Ledger>().entries;
  std::vector<double> delays;
  while (delays.size() < 400) {
    game.tick(15);
    const std::uint64_t sent_at = game.room().tick();
    ann.send(ledger::Enter{1});
    EXPECT_TRUE(game.tick_until([&] { return entries.size() > delays.size(); }));
    delays.push_back(static_cast<double>(game.room().tick() - sent_at));
  }
  return delays;
}

TEST(LossyCommands, AreRepairedThoughTheyAreRare) {
  EXPECT_GT(lossy_links::quantile(command_delays(Network::Transport::tcp), 0.98), 10);
  EXPECT_LE(lossy_links::quantile(command_delays(Network::Transport::quic), 0.98), 5);
}

TEST(LossyNetwork, IsTheSameInEachRunAndRefusesAPercentage) {
  const auto delays = [] { return lossy_links::measure(420, lossy_quic, 3).of_ticks; };
  EXPECT_EQ(delays(), delays());
  Harness game{lossy_links::noise(100)};
  EXPECT_THAT([&] { game.spectate({.loss = 5}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("from 0 to 1")));
}

}  // namespace
}  // namespace tickwire::test
