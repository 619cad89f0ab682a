#include "course_at_tick_240.hpp"
#include "released_files.hpp"
#include "support/blocking_socket.hpp"
#include "support/live_client.hpp"
#include "support/mock_peer.hpp"
#include "support/running_server.hpp"
#include "support/stream_reader.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

// Says what a released client said: its hello, and after the first tick all the rest. A report of
// the ticks that it has had waits until that is true.
class CapturedClient final : public StreamReader {
 public:
  CapturedClient(std::uint16_t port, const std::string& captured) : socket_(port) {
    detail::FrameReader frames{captured.size()};
    frames.append(captured);
    std::size_t said = 0;
    while (const auto frame = frames.next()) {
      v1::ClientMessage message;
      detail::parse_frame(*frame, message);
      const std::uint64_t had =
          said == 0 ? 0 : std::max<std::uint64_t>(message.report().ticks(), 1);
      while (std::cmp_less(ticks(), had)) read_tick();
      const std::size_t end = captured.find(*frame, said + 1) + frame->size();
      socket_.write(captured.substr(said, end - said));
      said = end;
    }
  }

  bool comes_to_see(const std::string& text) {
    while (ticks() < 10'000 && state().find(text) == std::string::npos) read_tick();
    return ticks() < 10'000;
  }

 private:
  bool fetch(detail::FrameReader& frames) override {
    const std::string bytes = socket_.read_some(16384);
    frames.append(bytes);
    return !bytes.empty();
  }

  BlockingSocket socket_;
};

TEST_F(Version1, ItsClientJoinsWithItsTokenAndPlays) {
  RunningServer server{harbour::simulation(), {.auth_key = harbour::key()}};
  CapturedClient ann{server->port(), bytes("join.client")};
  EXPECT_THAT(ann.state(), HasSubstr(R"("tags": ["ann"])"));
  // Only the team of its join data sees this.
  EXPECT_THAT(ann.state(), HasSubstr("smuggler"));
  EXPECT_TRUE(ann.comes_to_see(R"("coins": 93)"));
  EXPECT_FALSE(ann.heard_compact());
}

TEST_F(Version1, ItsClientResumesInItsSave) {
  RunningServer server{harbour::simulation(),
                       {.auth_key = harbour::key(), .room = {.save = copy_of_save()}}};
  CapturedClient ann{server->port(), bytes("resume.client")};
  EXPECT_THAT(ann.state(), HasSubstr(R"("coins": 93)"));
  EXPECT_TRUE(ann.comes_to_see(R"("coins": 88)"));
}

TEST_F(Version1, ItsServerIsMirrored) {
  const MockPeer server{MockPeer::Manner::stays, bytes("join.server")};
  Client ann{harbour::schema(), server.address(), {.name = "ann", .outlast_restarts = false}};
  std::vector<int> bought;
  ann.on_event([&](const harbour::Bought& event) { bought.push_back(event.crates); });
  ann.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
  EXPECT_EQ(await_close(ann).code, CloseCode::restarting);
  EXPECT_EQ(ann.tick(), 50);
  EXPECT_EQ(ann.entity().value().get<harbour::Purse>().coins, 93);
  EXPECT_TRUE(ann.registry()["pier"].get<harbour::Cargo>() == harbour::tea());
  EXPECT_THAT(bought, testing::ElementsAre(3, 4));
}

TEST_F(Version1Point1, ItsClientSendsInputsAndReportsAndPlays) {
  RunningServer server{regatta::simulation(), {.room = {.tick_rate = 200}}};
  CapturedClient ann{server->port(), bytes("join.client")};
  EXPECT_TRUE(ann.comes_to_see(R"({"first": 3, "second": "hailed)"));
  EXPECT_THAT(ann.state(), HasSubstr("pennant"));
  EXPECT_TRUE(ann.heard_compact());
}

TEST_F(Version1Point1, ItsServersThinnedStreamIsMirrored) {
  const MockPeer server{MockPeer::Manner::stays, bytes("join.server")};
  Client ann{regatta::schema(), server.address(), {.name = "ann"}};
  std::vector<int> sighted;
  ann.on_event([&](const regatta::Sighted& event) { sighted.push_back(event.number); });
  ann.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
  EXPECT_EQ(await_close(ann).code, CloseCode::finished);
  EXPECT_EQ(std::pair(ann.tick(), ann.stride()), std::pair(240UL, 4U));
  expect_course_at_tick_240(ann.registry());
  EXPECT_THAT(sighted, testing::ElementsAre(1, 3));
}

}  // namespace
}  // namespace tickwire::test
