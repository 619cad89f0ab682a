#include <array>

#include "pipeline.hpp"
#include "room_feed.hpp"
#include "session.hpp"
#include "tickwire/random.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using detail::Session;
using testing::HasSubstr;

class SessionTest : public testing::Test {
 protected:
  std::unique_ptr<Session> open(std::string_view bytes) {
    auto session = std::make_unique<Session>(gate, detail::Peer(), start, &feed);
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
    const auto messages = messages_in(session.outbox().take());
    return messages.empty() ? "" : messages.back().close().reason();
  }

  const detail::TimePoint start{};
  detail::Logger log = detail::make_logger("off");
  detail::Gate gate{{}, log};
  std::vector<std::function<void()>> jobs;
  detail::RoomFeed feed{
      {spot_schema(), [](Room&) {}}, {}, log, [this](const auto& job) { jobs.push_back(job); }};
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
      {hello() + hello(), "hello twice"}};
  for (const auto& [bytes, cause] : cases)
    EXPECT_THAT(close_reason(*open(bytes)), HasSubstr(cause));
  feed.tick();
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
    feed.tick();
    reader->outbox().take();
    if (!vanished->closed()) vanished->outbox().take();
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
  feed.tick();
  const auto early = open(hello());
  std::exchange(jobs, {}).at(0)();
  early->outbox().take();
  feed.tick();

  const auto late = open(hello());
  const auto later = open(hello());
  ASSERT_EQ(jobs.size(), 1U);
  early->outbox().take();
  for (int tick = 0; tick < 5; ++tick) {
    runner.get<Spot>().x += 1;
    feed.tick();
    EXPECT_EQ(messages_in(early->outbox().take()).size(), 1U);
  }
  std::string bytes = late->outbox().take();
  EXPECT_LT(bytes.size(), 2000U);
  jobs[0]();
  bytes += late->outbox().take();

  detail::WireMirror mirror(feed.schema());
  for (const auto& message : messages_in(bytes)) {
    EXPECT_LT(message.ByteSizeLong(), 400'000U);
    if (message.has_tick() && mirror.receive(message.tick())) {
      EXPECT_EQ(mirror.changes().desync, std::nullopt);
    }
  }
  EXPECT_GT(bytes.size(), 100'000'000U);
  EXPECT_EQ(mirror.tick(), feed.room().tick());
  EXPECT_EQ(mirror.state().size(), 1001U);
}

TEST(Outbox, GivesBackWhatWentInHoweverItIsRead) {
  Random random(3);
  detail::Outbox outbox;
  std::string pushed;
  std::string read;
  const auto noise = [&](int most) {
    const std::string bytes(random.integer(1, most), static_cast<char>(random()));
    pushed += bytes;
    return bytes;
  };
  for (int step = 0; step < 2000; ++step) {
    if (random.chance(0.3)) outbox.push(noise(9000));
    if (random.chance(0.1)) {
      auto parcel = std::make_shared<detail::Parcel>();
      for (int i = random.integer(1, 3); i > 0; --i) parcel->frames.push_back(noise(50));
      parcel->weight = random.integer(0, 200);
      parcel->ready = true;
      outbox.push(parcel);
    }
    std::array<std::string_view, 3> views;
    std::string shown;
    for (const std::string_view view : std::span(views).first(outbox.peek(views))) shown += view;
    shown.resize(random.chance(0.5) ? shown.size() : random.integer<std::size_t>(0, shown.size()));
    outbox.consume(shown.size());
    read += shown;
    ASSERT_EQ(outbox.empty(), read.size() == pushed.size());
  }
  EXPECT_TRUE(read + outbox.take() == pushed);
}

}  // namespace
}  // namespace tickwire::test
