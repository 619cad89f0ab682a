#include <gmock/gmock.h>

#include <filesystem>

#include "support/raw_client.hpp"
#include "support/running_server.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Server, ReportsItsRealPort) {
  const Server server{chatter(), {.listen = "localhost:0"}};
  EXPECT_NE(server.port(), 0);
  EXPECT_EQ(server.address(), "tcp://127.0.0.1:" + std::to_string(server.port()));
  const Server deaf{chatter(), {.listen = "off"}};
  EXPECT_EQ(deaf.port(), 0);
  EXPECT_EQ(deaf.address(), "");
}

TEST(Server, AStopBeforeTheRunIsKeptAndARunCannotBeRepeated) {
  const ScratchFolder folder;
  Server server{chatter(),
                {.listen = "off", .room = {.save = folder / "save"}, .log_level = "off"}};
  server.stop();
  server.run();
  EXPECT_EQ(server.room().tick(), 0U);
  EXPECT_TRUE(std::filesystem::exists(folder / "save"));
  EXPECT_THAT([&] { server.run(); }, ThrowsMessage<Error>(HasSubstr("already run")));
}

TEST(Server, StopEndsEvenALongWaitForATick) {
  RunningServer server{chatter(), {.room = {.tick_rate = 0.001}}};
  RawClient client{server->address()};
  client.say_hello();
  EXPECT_EQ(client.read_tick(), 0U);
  server->stop();
  EXPECT_EQ(client.read_to_end().code(), v1::Close::CODE_STOPPED);
  server.join();
}

TEST(Server, TakesInputsFromAnotherThread) {
  RunningServer server{chatter()};
  RawClient client{server->address()};
  client.say_hello();
  client.read_tick();
  server->room().post(42);
  const v1::Close close = client.read_to_end();
  EXPECT_EQ(close.code(), v1::Close::CODE_FINISHED);
  EXPECT_EQ(close.reason(), "42");
  server.join();
}

TEST(Server, AFailingSystemTellsTheClientsAndThrowsFromRun) {
  const auto set_up = [](Room& room) { room.systems().add("jam", [] { throw Error("stuck"); }); };
  RunningServer server{{Schema{"jam"}, set_up}, {.room = {.wait_for = 1}}};
  RawClient client{server->address()};
  client.say_hello();
  EXPECT_EQ(client.read_to_end().code(), v1::Close::CODE_FAILED);
  EXPECT_THAT([&] { server.join(); }, ThrowsMessage<Error>(HasSubstr("stuck")));
}

TEST(Server, ItsPortCanBeUsedAgainAtOnce) {
  RunningServer first{chatter(), {.room = {.last_tick = 1, .wait_for = 1}}};
  RawClient client{first->address()};
  client.say_hello();
  client.read_to_end();
  first.join();
  const Server second{chatter(), {.listen = "127.0.0.1:" + std::to_string(first->port())}};
  EXPECT_EQ(second.port(), first->port());
}

}  // namespace
}  // namespace tickwire::test
