#include <cmath>
#include <csignal>

#include <tickwire/view.hpp>

#include "client/session/client_session.hpp"
#include "games/witness.hpp"
#include "replay/replay_feed.hpp"
#include "server/session/session.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

struct ReplayServer {
  explicit ReplayServer(const Words& flags)
      : process(words(flags)), address(process.read_address()) {}

  static Words words(Words flags) {
    flags.insert(flags.begin(),
                 {TICKWIRE_SERVER, "replay", "--listen", "127.0.0.1:0", "--http", "off"});
    return flags;
  }

  Process process;
  std::string address;
};

// Returns false if the client closes first.
bool wait_until(Client& mirror, const std::function<bool()>& done) {
  while (!done()) {
    if (!mirror.wait(std::chrono::seconds(1))) return done();
  }
  return true;
}

class ServedRecording : public testing::Test {
 protected:
  ScratchFolder folder_;
  Schema schema_ = quarry::simulation().schema;
  std::string path_ = quarry::record(folder_ / "room.rec", 90, {.finishes_at = 90});
  std::vector<Witness::Seen> whole_ = play_through(path_);
};

TEST_F(ServedRecording, EachClientGetsAllOfItInEitherEncodingWheneverItComes) {
  ReplayServer server({path_, "--speed", "1000"});
  const std::string expected = run(client({"replay", path_, "--json"})).out;
  for (const char* encoding : {"packed", "plain"}) {
    const Finished watched =
        run(client({"watch", server.address, "--json", "--encoding", encoding}));
    EXPECT_TRUE(failed_with(watched, 0, "dug out"));
    EXPECT_EQ(watched.out, expected);
  }
  server.process.signal(SIGTERM);
  EXPECT_EQ(server.process.wait().status, 0);
}

TEST_F(ServedRecording, StartsFromATickAndLoops) {
  const ReplayServer server({path_, "--speed", "100", "--from", "80", "--loop"});
  Client mirror(schema_, server.address, {.encoding = Encoding::plain});
  const Witness witness(mirror);
  ASSERT_TRUE(wait_until(mirror, [&] { return witness.ticks.size() >= 30; }));
  for (std::size_t i = 0; i < 30; ++i) ASSERT_EQ(witness.ticks[i], whole_.at(80 + i % 11));
  EXPECT_EQ(witness.hooks, witness.changes);
}

TEST_F(ServedRecording, AClientPausesAndSeeksOnlyItsOwnPlayback) {
  const ReplayServer server({path_, "--speed", "0.001"});
  Client other(schema_, server.address);
  Client mirror(schema_, server.address, {.name = "ann"});
  const Witness witness(mirror);
  mirror.pause();
  mirror.set_speed(1000);
  for (const std::uint64_t tick : {70, 12, 90, 40, 0, 85}) {
    mirror.seek(tick);
    ASSERT_TRUE(wait_until(mirror, [&] { return mirror.tick() == tick; }));
    EXPECT_EQ(witness.ticks.back(), whole_.at(tick));
  }
  EXPECT_EQ(mirror.recorded_ticks(), (TickRange{0, 90}));
  EXPECT_FALSE(mirror.player());

  std::string rejection;
  mirror.on_rejected([&](std::uint64_t, std::string_view reason) { rejection = reason; });
  mirror.send(quarry::Dig{1});
  mirror.pause(false);
  wait_until(mirror, [] { return false; });
  EXPECT_THAT(rejection, HasSubstr("takes no commands"));
  EXPECT_EQ(witness.ticks.back(), whole_.back());
  EXPECT_EQ(witness.hooks, witness.changes);
  EXPECT_EQ(mirror.close_reason().value().code, CloseCode::finished);

  ASSERT_TRUE(wait_until(other, [&] { return other.state() == ClientState::connected; }));
  EXPECT_EQ(other.tick(), 0);
}

TEST_F(ServedRecording, TheClocksStandWhileItIsPausedAndGoBackWithASeek) {
  const ReplayServer server({path_, "--speed", "0.001"});
  Client mirror(schema_, server.address);
  const View view(mirror);
  mirror.pause();
  mirror.set_speed(1000);
  for (const double tick : {70, 12}) {
    mirror.seek(static_cast<std::uint64_t>(tick));
    ASSERT_TRUE(wait_until(mirror, [&] { return view.time() == tick; }));
    EXPECT_EQ(mirror.server_time(), tick);
    EXPECT_EQ(mirror.render_time(), tick);
    EXPECT_EQ(view.registry().size(), mirror.registry().size());
  }
}

TEST_F(ServedRecording, AClientThatReconnectsKeepsItsPlace) {
  struct CuttableClient : Client {
    using Client::Client;
    using Client::session;
  };
  const ReplayServer server({path_, "--speed", "0.001"});
  CuttableClient mirror(schema_, server.address);
  const Witness witness(mirror);
  mirror.seek(50);
  ASSERT_TRUE(wait_until(mirror, [&] { return mirror.tick() == 50; }));
  const std::size_t before = witness.ticks.size();
  mirror.session().cut();
  ASSERT_TRUE(wait_until(mirror, [&] { return witness.ticks.size() > before; }));
  EXPECT_EQ(witness.ticks.at(before).tick, 50);
}

TEST_F(ServedRecording, AClientsOwnRecordingIsServedThroughItsRollback) {
  {
    Harness harness(quarry::simulation(), {.tick_rate = quarry::tick_rate});
    TestClient& ann = harness.connect({.name = "ann", .record = folder_ / "ann.rec"});
    quarry::play(harness, {&ann}, 1, 20);
    ann.network().offline = false;
    harness.crash();
    harness.restart();
    // The id of Ann's old entity now has a uid.
    harness.room().registry()["newcomer"].set(quarry::Ore{});
    harness.tick(20);
  }
  const ReplayServer server({folder_ / "ann.rec", "--speed", "1000"});
  Client mirror(schema_, server.address);
  Witness witness(mirror);
  wait_until(mirror, [] { return false; });
  EXPECT_EQ(std::erase_if(witness.ticks, [](const auto& seen) { return seen.facts.empty(); }), 1);
  EXPECT_EQ(witness.ticks, play_through(folder_ / "ann.rec"));
  EXPECT_THAT(run(client({"replay", folder_ / "ann.rec", "--json"})).out,
              HasSubstr(R"("rollback": {"from": )"));
}

TEST_F(ServedRecording, DamageIsSkippedLoggedAndShowsInTheStatus) {
  ReplayServer server({damage_tick(folder_, "room.rec", 9), "--speed", "1000"});
  const Finished watched = run(client({"watch", server.address, "--json"}));
  EXPECT_THAT(watched.out, HasSubstr("missed_from"));
  EXPECT_EQ(json_lines(watched.out).back().at("tick"), 90);
  server.process.signal(SIGTERM);
  const Finished served = server.process.wait();
  EXPECT_EQ(served.status, 1);
  EXPECT_THAT(served.err, HasSubstr("to 40 are damaged"));
}

TEST_F(ServedRecording, WrongFlagsAndWrongClientsAreRefused) {
  EXPECT_TRUE(failed_with(run(ReplayServer::words({path_, "--from", "91"})), 1, "the last is 90"));
  EXPECT_TRUE(failed_with(run(ReplayServer::words({path_, "--speed", "0"})), 2, "--speed"));
  const ReplayServer server({path_});
  Client chess(Schema("chess"), server.address);
  wait_until(chess, [] { return false; });
  EXPECT_THAT(chess.close_reason().value().text, HasSubstr("this server replays \"quarry\""));
  EXPECT_THROW(chess.set_speed(-1), Error);
}

// A session on a feed, with no socket and no clock.
class FedSession : public ServedRecording {
 protected:
  void open(detail::ReplayFeedOptions options) {
    options.file = path_;
    feed_.emplace(options, admission_.log(), [](const auto& job) { job(); });
    session_.emplace(admission_, detail::Peer(), detail::TimePoint(), &*feed_);
    v1::ClientMessage hello;
    hello.mutable_hello()->set_version(detail::protocol_version);
    send(hello);
  }
  void send(const v1::ClientMessage& message) { session_->receive(detail::frame_of(message), {}); }
  // Lets that many seconds pass, and returns the last message.
  v1::ServerMessage last_after(double seconds) {
    for (long turns = std::lround(seconds * *feed_->pace()); turns > 0; --turns) feed_->tick({});
    const std::string bytes = session_->queue().take();
    v1::ServerMessage message;
    if (!bytes.empty()) detail::parse_frame(detail::split_frames(bytes).back(), message);
    return message;
  }

  detail::AdmissionControl admission_{{}, detail::make_logger("off")};
  std::optional<detail::ReplayFeed> feed_;
  std::optional<detail::Session> session_;
};

TEST_F(FedSession, TicksComeAtTheChosenSpeed) {
  open({.speed = 0.5});
  EXPECT_EQ(last_after(5.1).tick().tick(), 10);
  v1::ClientMessage control;
  control.mutable_playback()->set_speed(2);
  send(control);
  EXPECT_EQ(last_after(2).tick().tick(), 26);
  control.mutable_playback()->set_paused(true);
  send(control);
  EXPECT_FALSE(feed_->ready());
  EXPECT_FALSE(last_after(2).has_tick());

  v1::ClientMessage resync;
  resync.mutable_resync();
  send(resync);
  EXPECT_TRUE(last_after(1).has_tick());
  control.mutable_playback()->set_speed(std::nan(""));
  send(control);
  EXPECT_EQ(last_after(0).close().code(), v1::Close::CODE_PROTOCOL);
}

TEST_F(FedSession, TurnsThatAreCutShortKeepTheSpeed) {
  open({.speed = 0.5});
  last_after(0);
  // With this waiting, any tick fills the client's queue.
  const std::string unread((std::size_t{512} << 10U) - 1, ' ');
  v1::ServerMessage last;
  for (long turns = std::lround(5.1 * *feed_->pace()); turns > 0; --turns) {
    session_->queue().push(unread);
    feed_->tick({});
    const std::string bytes = session_->queue().take().substr(unread.size());
    if (!bytes.empty()) detail::parse_frame(detail::split_frames(bytes).back(), last);
  }
  EXPECT_EQ(last.tick().tick(), 10);
}

TEST_F(FedSession, AClientThatStopsReadingIsWaitedForInBoundedMemory) {
  open({.from = 1, .speed = 1e6, .loop = true});
  std::uint64_t queued = 0;
  do {
    queued = session_->queue().pushed();
    feed_->tick({});
    ASSERT_LT(session_->queue().pushed(), 600'000);
  } while (session_->queue().pushed() != queued);
  EXPECT_GT(queued, 500'000);
  last_after(0);
  EXPECT_TRUE(last_after(0.01).has_tick());
}

}  // namespace
}  // namespace tickwire::test
