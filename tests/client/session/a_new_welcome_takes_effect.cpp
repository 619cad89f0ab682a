#include <tickwire/replay.hpp>

#include "support/live_client.hpp"
#include "support/programs.hpp"
#include "support/running_server.hpp"

namespace tickwire::test {
namespace {

TEST(ANewWelcome, ItsTickRateAndNameReachTheClientAndItsRecording) {
  const ScratchFolder folder;
  ServerOptions options{.room = {.tick_rate = 20, .save = folder / "world"}};
  std::optional<RunningServer> server{std::in_place, chatter(), options};
  options.listen = "127.0.0.1:" + std::to_string((*server)->port());
  Client ann{chatter().schema, options.listen, {.name = "ann", .record = folder / "ann"}};
  Process watch{client({"watch", options.listen, "--outlast-restarts"})};
  watch.read_line();
  await_ticks(ann, 2);
  const std::uint64_t slow_tick = ann.tick();

  server.reset();
  options.room.tick_rate = 100;
  options.room.name = "renamed";
  server.emplace(chatter(), options);
  poll_until(ann, [&] { return ann.room_name() == "renamed"; });
  await_ticks(ann, 50);
  EXPECT_EQ(ann.tick_rate(), 100);
  for (int lines = 0; watch.read_line() != "now 100 ticks a second"; ++lines) ASSERT_LT(lines, 30);
  ann.leave();

  Replay replay{chatter().schema, folder / "ann"};
  replay.seek(ann.tick() - 20);
  EXPECT_EQ(replay.tick_rate(), 100);
  replay.advance(std::chrono::milliseconds(105));
  EXPECT_EQ(replay.tick(), ann.tick() - 10);
  replay.seek(slow_tick);
  EXPECT_EQ(replay.tick_rate(), 20);

  double seconds = 0;
  for (replay.seek(0); replay.tick() < ann.tick();) {
    const std::uint64_t before = replay.tick();
    ASSERT_TRUE(replay.step());
    seconds += static_cast<double>(replay.tick() - before) / replay.tick_rate();
  }
  const Json info = Json::parse(run(client({"info", folder / "ann", "--json"})).out);
  EXPECT_NEAR(info["duration"].get<double>(), seconds, 1e-6);
}

}  // namespace
}  // namespace tickwire::test
