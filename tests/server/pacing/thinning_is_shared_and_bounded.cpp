#include <gmock/gmock.h>

#include <list>
#include <numeric>
#include <tickwire/harness.hpp>

#include "games/convoy.hpp"
#include "replay/replay_feed.hpp"
#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "support/scratch_folder.hpp"
#include "support/stream_reader.hpp"
#include "swarm.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using detail::TimePoint;
using testing::Each;
using testing::HasSubstr;

// A spectator that gets all its bytes at once, and reports what the test tells it to.
class Reporter final : public StreamReader {
 public:
  Reporter(detail::AdmissionControl& admission, detail::Feed& feed, TimePoint now, bool of_1_0)
      : session_(admission, {}, now, &feed) {
    v1::ClientMessage message;
    message.mutable_hello()->set_version(detail::protocol_version);
    if (!of_1_0) message.mutable_hello()->add_features(v1::FEATURE_COMPACT);
    if (!of_1_0) message.mutable_hello()->add_features(v1::FEATURE_THINNING);
    send(message, now);
  }

  void send(const v1::ClientMessage& message, TimePoint now) {
    session_.receive(detail::frame_of(message), now);
  }
  void report(std::uint64_t ticks, TimePoint now, std::uint32_t held = 0, std::uint32_t ping = 0) {
    v1::ClientMessage message;
    message.mutable_report()->set_ticks(ticks);
    message.mutable_report()->set_held(held);
    message.mutable_report()->set_round_trip(ping);
    send(message, now);
  }
  /// Returns the bytes of the ticks that it has applied.
  std::string catch_up() {
    const std::size_t before = tick_bytes().size();
    for (int seen = ticks(); read_message();) {
      if (std::exchange(seen, ticks()) == ticks()) continue;
      const detail::ChangeLog& log = mirror().changes();
      EXPECT_EQ(log.desync, std::nullopt);
      strides.push_back(log.stride);
      for (const auto& event : log.events) event_ticks.push_back(log.tick - event.age);
    }
    return tick_bytes().substr(before);
  }
  v1::Close last_word() { return read_rest(); }

  bool honest = true;
  std::vector<std::uint32_t> strides;
  std::vector<std::uint64_t> event_ticks;

 private:
  bool fetch(detail::FrameReader& frames) override {
    const std::string bytes = session_.queue().take();
    frames.append(bytes);
    return !bytes.empty();
  }

  detail::Session session_;
};

class Reporters : public testing::Test {
 protected:
  static constexpr std::size_t entities = 300;

  void open_swarm() {
    auto room = detail::LiveRoom::open(swarm::simulation(),
                                       {.settings = {{"entities", std::to_string(entities)}},
                                        .checksum_interval = 1,
                                        .limits = {.lag = 100ms}},
                                       admission_.log(), [](const auto& job) { job(); });
    room_ = room.get();
    feed_ = std::move(room);
  }
  void open_replay(const std::string& file) {
    feed_ =
        std::make_unique<detail::ReplayFeed>(detail::ReplayFeedOptions{.file = file, .lag = 100ms},
                                             admission_.log(), [](const auto& job) { job(); });
  }
  Reporter& add(bool honest, bool of_1_0 = false) {
    Reporter& added = reporters_.emplace_back(admission_, *feed_, now_, of_1_0);
    added.honest = honest;
    if (!of_1_0) added.report(0, now_);
    return added;
  }
  void tick() {
    now_ += std::chrono::round<TimePoint::duration>(1s / 60.0);
    if (feed_->ready()) feed_->tick(now_);
  }
  void run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      tick();
      for (Reporter& each : reporters_) {
        each.catch_up();
        if (each.honest) each.report(static_cast<std::uint64_t>(each.ticks()), now_);
      }
    }
  }

  detail::AdmissionControl admission_{{}, detail::make_logger("off")};
  TimePoint now_;
  std::unique_ptr<detail::Feed> feed_;
  detail::LiveRoom* room_ = nullptr;
  std::list<Reporter> reporters_;
};

TEST_F(Reporters, ClientsOfOneStrideShareOneBaselineWhileTheyNeedIt) {
  open_swarm();
  Reporter& first = add(false);
  run(101);
  Reporter& second = add(false);
  run(400);
  ASSERT_EQ(first.strides.back(), 64);
  ASSERT_EQ(second.strides.back(), 64);
  EXPECT_EQ(room_->copied_entities(), entities);
  for (int i = 0; i < 64; ++i) tick();
  const std::string bytes = first.catch_up();
  EXPECT_FALSE(bytes.empty());
  EXPECT_EQ(bytes, second.catch_up());

  first.honest = true;
  reporters_.pop_back();
  run(6 * 60);
  EXPECT_EQ(first.strides.back(), 1);
  EXPECT_EQ(room_->copied_entities(), 0);
}

TEST_F(Reporters, AStrideThatNobodyHadCostsNextToNothingToEnter) {
  open_swarm();
  run(100);
  Reporter& changing = add(true);
  const std::size_t snapshot = changing.catch_up().size();
  Reporter& steady = add(true);
  run(10);
  changing.honest = false;
  std::size_t extra = 0;
  while (room_->copied_entities() == 0) {
    tick();
    extra = changing.catch_up().size() - steady.catch_up().size();
    steady.report(static_cast<std::uint64_t>(steady.ticks()), now_);
  }
  EXPECT_LT(extra, snapshot / 50);
}

TEST_F(Reporters, LiarsHarmNobodyElseAndBaselinesStayBounded) {
  open_swarm();
  const Reporter& honest = add(true);
  const Reporter& of_1_0 = add(false, true);
  std::vector<Reporter*> liars(8);
  for (Reporter*& liar : liars) liar = &add(false);
  Random random(5);
  std::size_t most = 0;
  for (int i = 0; i < 600; ++i) {
    for (std::size_t number = 0; number < liars.size(); ++number) {
      if (!random.chance(1.0 / static_cast<double>(1U << number))) continue;
      const auto any = [&] {
        return static_cast<std::uint32_t>(random() >> random.integer(32, 63));
      };
      const auto sent = static_cast<std::uint64_t>(liars[number]->ticks());
      liars[number]->report(random.chance(0.5) ? sent : random.integer<std::uint64_t>(0, sent),
                            now_, any(), any());
    }
    run(1);
    most = std::max(most, room_->copied_entities());
  }
  EXPECT_GE(most, 3 * entities);
  EXPECT_LE(most, 6 * entities);
  EXPECT_EQ(honest.strides, std::vector<std::uint32_t>(601, 1));
  EXPECT_EQ(of_1_0.strides, honest.strides);
  EXPECT_EQ(honest.state(), of_1_0.state());

  liars[0]->report(1'000'000, now_);
  const v1::Close close = liars[0]->last_word();
  EXPECT_EQ(close.code(), v1::Close::CODE_PROTOCOL);
  EXPECT_THAT(close.reason(), HasSubstr("reports 1000000 ticks"));
}

// Each tick of a convoy has one event.
std::vector<std::uint64_t> ticks_up_to(std::uint64_t first, std::uint64_t last) {
  std::vector<std::uint64_t> ticks(last + 1 - first);
  std::iota(ticks.begin(), ticks.end(), first);
  return ticks;
}

TEST_F(Reporters, AServedRecordingIsThinnedUpToItsPausesAndItsEnd) {
  const ScratchFolder folder;
  Harness(convoy::simulation(false), {.last_tick = 301, .record = folder / "match"}).tick(301);
  open_replay(folder / "match");
  const Reporter& quick = add(true);
  Reporter& slow = add(false);
  run(140);
  ASSERT_LT(slow.tick(), quick.tick());
  v1::ClientMessage pause;
  pause.mutable_playback()->set_paused(true);
  slow.send(pause, now_);
  slow.catch_up();
  EXPECT_EQ(slow.state(), quick.state());
  pause.mutable_playback()->set_paused(false);
  slow.send(pause, now_);
  run(200);
  EXPECT_EQ(slow.state(), quick.state());
  EXPECT_EQ(slow.event_ticks, ticks_up_to(1, 301));
  EXPECT_LT(slow.ticks(), 50);
  EXPECT_THAT(quick.strides, Each(1));
}

TEST_F(Reporters, AThinnedRecordingIsServedAtItsPaceToAnyClient) {
  const ScratchFolder folder;
  {
    Harness harness(convoy::simulation(true), {.last_tick = 301});
    harness.connect({.name = "ann", .record = folder / "seen"});
    harness.tick();
    harness.room().players().at(0).set_budget(800);
    harness.tick(300);
  }
  open_replay(folder / "seen");
  const Reporter& quick = add(true);
  const Reporter& slow = add(false);
  const Reporter& of_1_0 = add(false, true);
  run(200);
  EXPECT_NEAR(static_cast<double>(quick.tick()), 200, std::ranges::max(quick.strides));
  run(200);
  EXPECT_GT(std::ranges::max(quick.strides), 1);
  EXPECT_LT(slow.ticks(), quick.ticks());
  EXPECT_EQ(of_1_0.ticks(), 301);
  for (const Reporter* each : {&quick, &slow, &of_1_0}) {
    EXPECT_EQ(each->event_ticks, ticks_up_to(1, 301));
    EXPECT_EQ(each->state(), quick.state());
  }
}

// Its state depends on all three figures.
Simulation watchful_convoy() {
  Simulation game = convoy::simulation(false);
  game.set_up = [set_up = game.set_up](Room& room) {
    set_up(room);
    room.systems().add("watch", [&room] {
      for (const Player player : room.players()) {
        player.entity().set(
            convoy::Cart{static_cast<double>(player.lag().count()) + 1000.0 * player.stride(),
                         static_cast<double>(player.round_trip_time().count())});
      }
    });
  };
  return game;
}

TEST(LinkFigures, AGameThatGoesByThemVerifies) {
  const ScratchFolder folder;
  Harness harness(watchful_convoy(), {.record = folder / "match", .limits = {.lag = 200ms}});
  TestClient& client = harness.join(
      "ann", {.latency = 30ms, .jitter = 9ms, .bytes_per_second = 900, .buffered = true});
  harness.tick(400);
  const convoy::Cart seen = harness.room().players().at(0).entity().get<const convoy::Cart>();
  EXPECT_GT(seen.x, 2000);
  EXPECT_GE(seen.y, 60);
  client.drop();
  harness.tick(100);
  harness.stop();
  const Verification verification = verify(watchful_convoy(), folder / "match");
  EXPECT_TRUE(verification) << verification;
}

TEST(LinkFigures, ABudgetOutlastsARestart) {
  const ScratchFolder folder;
  Harness harness(convoy::simulation(false), {.save = folder / "world"});
  const TestClient& client = harness.join("ann");
  harness.room().players().at(0).set_budget(600);
  harness.restart();
  EXPECT_TRUE(harness.tick_until([&] { return client.stride() > 1; }, 600));
}

TEST(ThinnedClients, HearOfTheTicksBeforeAGameFails) {
  Simulation game = convoy::simulation(false);
  game.set_up = [set_up = game.set_up](Room& room) {
    set_up(room);
    room.on_join([](Player player) { player.set_budget(600); });
    room.systems().add("fail", [&room] {
      if (room.tick() == 300) throw Error("a bug");
    });
  };
  Harness harness(game);
  TestClient& client = harness.join("ann");
  std::uint64_t last_horn = 0;
  client.on_event([&](const convoy::Horn& horn) { last_horn = horn.tick; });
  harness.tick(298);
  ASSERT_LT(client.tick(), 299);
  EXPECT_THROW(harness.tick(), Error);
  EXPECT_EQ(client.tick(), 299);
  EXPECT_EQ(last_horn, 299);
}

}  // namespace
}  // namespace tickwire::test
