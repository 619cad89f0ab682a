#include "released_files.hpp"
#include "support/blocking_socket.hpp"
#include "support/live_client.hpp"
#include "support/mock_peer.hpp"
#include "support/running_server.hpp"
#include "support/stream_reader.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

// Says what a released client said: its hello, and after the first tick all the rest.
class CapturedClient final : public StreamReader {
 public:
  CapturedClient(std::uint16_t port, const std::string& captured) : socket_(port) {
    detail::FrameReader frames{captured.size()};
    frames.append(captured);
    const std::string hello{frames.next().value()};
    const std::size_t rest = captured.find(hello) + hello.size();
    socket_.write(captured.substr(0, rest));
    read_tick();
    socket_.write(captured.substr(rest));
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

}  // namespace
}  // namespace tickwire::test
