#include <gmock/gmock.h>

#include <deque>

#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "swarm.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {
namespace {

// A swarm whose snapshot counts for about 400 kB, and clients that read only when they are told to.
class WaitingSnapshots : public testing::Test {
 protected:
  static constexpr std::size_t limit = 1'000'000;

  void open(const char* view) {
    feed = detail::LiveRoom::open(game, {.settings = {{"entities", "10000"}, {"view", view}}}, log,
                                  [this](const auto& job) {
                                    ++jobs;
                                    if (encodes) job();
                                  });
  }
  detail::Session& connect(v1::Role role, bool compact = true) {
    v1::ClientMessage message;
    message.mutable_hello()->set_version(detail::protocol_version);
    message.mutable_hello()->set_role(role);
    if (compact) message.mutable_hello()->add_features(v1::FEATURE_COMPACT);
    detail::Session& session = sessions.emplace_back(admission, detail::Peer(), now, feed.get());
    session.receive(detail::frame_of(message), now);
    return session;
  }
  void pass(std::chrono::seconds time) {
    now += time;
    for (detail::Session& session : sessions) session.check_time(now);
    feed->tick(now);
  }
  std::size_t count_served() {
    return std::ranges::count_if(sessions,
                                 [](auto& each) { return !each.sender().awaits_snapshot(); });
  }

  Simulation game = swarm::simulation();
  detail::Logger log = detail::make_logger("off");
  detail::AdmissionControl admission{{.limits = {.snapshot_bytes = limit}}, log};
  std::unique_ptr<detail::LiveRoom> feed;
  std::deque<detail::Session> sessions;
  detail::TimePoint now;
  int jobs = 0;
  bool encodes = true;
};

TEST_F(WaitingSnapshots, PlayersWhoJoinTogetherShareOne) {
  open("0");
  for (int i = 0; i < 40; ++i) connect(v1::ROLE_PLAYER, i % 2 == 0);
  feed->tick(now);
  EXPECT_EQ(count_served(), 40U);
  EXPECT_EQ(jobs, 2);
  EXPECT_LT(admission.snapshots().used(), limit);
}

TEST_F(WaitingSnapshots, PlayersWithOtherViewsShareTheCellsThatTheyBothSee) {
  open("2400");
  for (int i = 0; i < 40; ++i) connect(v1::ROLE_PLAYER);
  feed->tick(now);
  EXPECT_EQ(count_served(), 40U);
  EXPECT_GT(admission.snapshots().used(), 300'000U);
  EXPECT_LT(admission.snapshots().used(), limit);
}

TEST_F(WaitingSnapshots, StayWithinTheLimitAndGoOnAsClientsRead) {
  open("0");
  for (int i = 0; i < 10; ++i) {
    connect(v1::ROLE_SPECTATOR);
    feed->tick(now);
  }
  EXPECT_EQ(count_served(), 3U);
  EXPECT_LT(admission.snapshots().used(), limit + 450'000);
  sessions[0].queue().take();
  pass({});
  EXPECT_EQ(count_served(), 10U);
  sessions.clear();
  EXPECT_EQ(admission.snapshots().used(), 0U);
}

TEST_F(WaitingSnapshots, AClientThatReadsNothingMakesWayOnlyIfAnotherWaits) {
  using namespace std::chrono_literals;
  open("0");
  for (int i = 0; i < 3; ++i) {
    connect(v1::ROLE_SPECTATOR);
    feed->tick(now);
  }
  pass(6s);
  EXPECT_FALSE(std::ranges::any_of(sessions, &detail::Session::closed));
  connect(v1::ROLE_SPECTATOR);
  sessions[1].queue().consume(10);
  pass(1s);
  pass(1s);
  EXPECT_TRUE(sessions[0].done());
  EXPECT_FALSE(sessions[1].closed());
  sessions.pop_front();
  pass({});
  EXPECT_FALSE(sessions.back().sender().awaits_snapshot());
}

TEST_F(WaitingSnapshots, AClientIsNotClosedWhileItsSnapshotIsBeingEncoded) {
  using namespace std::chrono_literals;
  open("0");
  encodes = false;
  for (int i = 0; i < 4; ++i) {
    connect(v1::ROLE_SPECTATOR).queue().take();
    feed->tick(now);
  }
  pass(6s);
  pass(6s);
  EXPECT_EQ(count_served(), 3U);
  EXPECT_FALSE(std::ranges::any_of(sessions, &detail::Session::closed));
}

}  // namespace
}  // namespace tickwire::test
