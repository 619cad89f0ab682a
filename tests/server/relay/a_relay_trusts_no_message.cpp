#include <gmock/gmock.h>

#include <map>
#include <tickwire/random.hpp>

#include "games/quarry.hpp"
#include "nats_server.hpp"
#include "relay/relayed_room.hpp"
#include "replication/state/state_json.hpp"
#include "tickwire/v1/relay.pb.h"

namespace tickwire::test {
namespace {

using detail::RelayedRoom;
using Payloads = std::vector<std::string>;

// Takes messages as a relay does, and keeps what it would show.
struct Follower {
  void take(const std::string& payload, int second = 0) {
    room.receive(payload, RelayedRoom::Clock::time_point(std::chrono::seconds(second)));
    while (const auto change = room.advance()) {
      changes.push_back(*change);
      if (change == RelayedRoom::Change::end) continue;
      states[room.mirror()->tick()] = detail::state_json(room.mirror()->state(), 0);
    }
  }

  std::string log;
  RelayedRoom room{detail::make_logger(
      "info", [this](std::string_view, std::string_view line) { log += line; })};
  std::vector<RelayedRoom::Change> changes;
  std::map<std::uint64_t, std::string> states;
};

class RelayedMessages : public testing::Test {
 protected:
  static constexpr std::uint64_t last_tick = 12;

  // In messages so small that a keyframe takes several.
  Payloads publish(const std::string& name) {
    {
      Harness harness(
          quarry::simulation(),
          {.name = name, .last_tick = last_tick, .publish = nats_.url(), .checksum_interval = 1});
      quarry::play(harness, {}, 1, last_tick);
    }
    return nats_.whole_run(name);
  }

  NatsServer nats_{"max_payload: 600"};
  Payloads run_ = publish("first");
};

TEST_F(RelayedMessages, LostAndRepeatedOnesNeverShowAWrongState) {
  Follower whole;
  for (const std::string& payload : run_) whole.take(payload);
  ASSERT_EQ(whole.states.size(), last_tick + 1);
  EXPECT_EQ(whole.changes.size(), last_tick + 2);
  EXPECT_EQ(whole.log, "");

  for (std::size_t lost = 0; lost + 1 < run_.size(); ++lost) {
    Follower follower;
    for (std::size_t i = 0; i < run_.size(); ++i) {
      if (i != lost) follower.take(run_[i]);
      // As after a reconnection, which starts at a keyframe again.
      for (std::size_t again = 0; i == lost / 2 && again < i; ++again) follower.take(run_[again]);
    }
    EXPECT_THAT(follower.states, testing::IsSubsetOf(whole.states)) << lost;
    EXPECT_TRUE(follower.states.contains(last_tick)) << lost;
    EXPECT_TRUE(follower.room.ending()) << lost;
  }
}

TEST_F(RelayedMessages, DamagedOnesAreSurvivedUntilTheNextKeyframe) {
  Random random(7);
  Payloads later = publish("second");
  int noticed = 0;
  for (int round = 0; round < 40; ++round) {
    Follower follower;
    const auto damaged = random.integer<std::size_t>(0, run_.size() - 1);
    for (std::size_t i = 0; i < run_.size(); ++i) {
      v1::RelayMessage message;
      ASSERT_TRUE(message.ParseFromString(run_[i]));
      std::string& frames = *message.mutable_frames();
      if (i == damaged) frames[random.integer<std::size_t>(0, frames.size() - 1)] ^= 0x15;
      follower.take(message.SerializeAsString());
    }
    noticed += follower.log.empty() ? 0 : 1;
    follower.states.clear();
    for (const std::string& payload : later) follower.take(payload, 60);
    EXPECT_EQ(follower.states.size(), last_tick + 1);
  }
  EXPECT_GT(noticed, 10);
}

TEST_F(RelayedMessages, OtherVersionsAndOtherBytesAreNamedAndIgnored) {
  Follower follower;
  v1::RelayMessage message;
  ASSERT_TRUE(message.ParseFromString(run_.front()));
  message.set_version(3);
  follower.take(message.SerializeAsString());
  follower.take("\xff\xff\xff");
  EXPECT_THAT(follower.log, testing::ContainsRegex("in format 3.*not a RelayMessage"));
  EXPECT_THAT(follower.changes, testing::IsEmpty());
}

TEST_F(RelayedMessages, OfTwoServersTheLaterIsFollowedWhileItLives) {
  const Payloads later = publish("second");
  for (const int second : {1, 60}) {
    Follower follower;
    for (std::size_t i = 0; i + 1 < later.size(); ++i) follower.take(later[i]);
    for (const std::string& payload : run_) follower.take(payload, second);
    EXPECT_EQ(follower.room.welcome().room(), second == 1 ? "second" : "first");
    EXPECT_EQ(follower.log.starts_with("two servers"), second == 1);
  }
}

}  // namespace
}  // namespace tickwire::test
