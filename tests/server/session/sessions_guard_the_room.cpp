#include <array>

#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "support/pipeline.hpp"
#include "support/stream_reader.hpp"
#include "tickwire/random.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using detail::Session;
using testing::HasSubstr;

class SessionTest : public testing::Test {
 protected:
  std::unique_ptr<Session> open(std::string_view bytes) {
    auto session = std::make_unique<Session>(admission, detail::Peer(), start, &feed);
    session->receive(bytes, start);
    return session;
  }

  static std::string hello(const std::function<void(v1::Hello&)>& change = {}) {
    v1::ClientMessage message;
    message.mutable_hello()->set_version(1);
    if (change) change(*message.mutable_hello());
    return detail::frame_of(message);
  }

  static std::string close_reason(Session& session) {
    const auto messages = messages_in(session.queue().take());
    return messages.empty() ? "" : messages.back().close().reason();
  }

  const detail::TimePoint start{};
  detail::Logger log = detail::make_logger("off");
  detail::AdmissionControl admission{{}, log};
  std::vector<std::function<void()>> jobs;
  std::unique_ptr<detail::LiveRoom> room = detail::LiveRoom::open(
      {spot_schema(), [](Room&) {}}, {}, log, [this](const auto& job) { jobs.push_back(job); });
  detail::LiveRoom& feed = *room;
};

TEST_F(SessionTest, ABadFirstMessageIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"GET / HTTP/1.1\r\n", "this is a Tickwire server"},
      {std::string(1, '\0'), "this is a Tickwire server"},
      {"\xff\xff\xff\x7f", "over the limit"},
      {"\x02\x0a\x05", "not a valid"},
      {hello([](auto& h) { h.set_version(2); }), "protocol version 2"},
      {hello([](auto& h) { h.set_room("attic"); }), "no room \"attic\""},
      {hello([](auto& h) { h.set_role(static_cast<v1::Role>(9)); }), "role"},
      {hello([](auto& h) {
         h.set_role(v1::ROLE_PLAYER);
         h.set_name(std::string(65, 'n'));
       }),
       "64 bytes"},
      {hello() + hello(), "hello twice"},
      {hello() + "\x02\x12\x05", "not a valid tickwire.v1.ClientMessage"},
      // An empty hello, behind an unknown field that is a group.
      {hello() + std::string("\x04\x7b\x7c\x0a\x00", 5), "hello twice"}};
  for (const auto& [bytes, cause] : cases)
    EXPECT_THAT(close_reason(*open(bytes)), HasSubstr(cause));
  feed.tick({});
  EXPECT_EQ(feed.room().registry().size(), 0U);
}

TEST_F(SessionTest, SilentPeersAreClosedButAQuietReaderIsNot) {
  v1::ClientMessage ping;
  ping.mutable_ping();
  const auto mute = open("");
  const auto reader = open(hello());
  const auto stuck = open(hello());
  const auto vanished = open(hello() + detail::frame_of(ping));
  for (auto now = start; now <= start + 31s; now += 1s) {
    feed.tick({});
    reader->queue().take();
    if (!vanished->closed()) vanished->queue().take();
    for (const auto* session : {&mute, &reader, &stuck, &vanished}) (*session)->check_time(now);
  }
  EXPECT_FALSE(reader->closed());
  EXPECT_TRUE(stuck->done());
  EXPECT_THAT(close_reason(*mute), HasSubstr("no hello"));
  EXPECT_THAT(close_reason(*stuck), HasSubstr("stopped reading"));
  EXPECT_THAT(close_reason(*vanished), HasSubstr("heartbeats"));
}

TEST_F(SessionTest, AHundredMegabyteSnapshotIsEncodedOnceElsewhereWhileOthersTick) {
  Registry& world = feed.room().registry();
  for (int i = 0; i < 1000; ++i) world.create(std::string(100'000, 'x'));
  const Entity runner = world.create(Spot{});
  feed.tick({});
  const auto early = open(hello());
  std::exchange(jobs, {}).at(0)();
  early->queue().take();
  feed.tick({});

  const auto late = open(hello());
  const auto later = open(hello());
  ASSERT_EQ(jobs.size(), 1U);
  early->queue().take();
  for (int tick = 0; tick < 5; ++tick) {
    runner.get<Spot>().x += 1;
    feed.tick({});
    EXPECT_EQ(messages_in(early->queue().take()).size(), 1U);
  }
  std::string bytes = late->queue().take();
  EXPECT_LT(bytes.size(), 2000U);
  jobs[0]();
  bytes += late->queue().take();

  detail::WireMirror mirror(feed.types().wire());
  for (const auto& message : messages_in(bytes)) {
    EXPECT_LT(message.ByteSizeLong(), 400'000U);
    if (message.has_tick() && receive_piece(mirror, message.tick())) {
      EXPECT_EQ(mirror.changes().desync, std::nullopt);
    }
  }
  EXPECT_GT(bytes.size(), 100'000'000U);
  EXPECT_EQ(mirror.tick(), feed.room().tick());
  EXPECT_EQ(mirror.state().size(), 1001U);
}

TEST(SendQueue, GivesBackWhatWentInHoweverItIsRead) {
  Random random(3);
  detail::SendQueue queue;
  std::string pushed;
  std::string read;
  const auto noise = [&](int most) {
    const std::string bytes(random.integer(1, most), static_cast<char>(random()));
    pushed += bytes;
    return bytes;
  };
  for (int step = 0; step < 2000; ++step) {
    if (random.chance(0.3)) queue.push(noise(9000));
    if (random.chance(0.1)) {
      auto shared = std::make_shared<detail::SharedFrames>();
      for (int i = random.integer(1, 3); i > 0; --i) shared->frames.push_back(noise(50));
      shared->weight = random.integer(0, 200);
      shared->ready = true;
      queue.push(shared);
    }
    std::array<std::string_view, 3> views;
    std::string shown;
    for (const std::string_view view : std::span(views).first(queue.peek(views))) shown += view;
    shown.resize(random.chance(0.5) ? shown.size() : random.integer<std::size_t>(0, shown.size()));
    queue.consume(shown.size());
    read += shown;
    ASSERT_EQ(queue.empty(), read.size() == pushed.size());
  }
  EXPECT_TRUE(read + queue.take() == pushed);
}

}  // namespace
}  // namespace tickwire::test
