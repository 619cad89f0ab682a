#include <csignal>

#include "games/purse_game.hpp"
#include "support/mock_peer.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

void expect_every_subcommand_to_fail(const MockPeer& peer, const std::string& cause) {
  for (const char* subcommand : {"watch", "state", "schema", "bots"}) {
    EXPECT_TRUE(failed_with(run(client({subcommand, peer.address(), "--timeout", "1"})), 1, cause))
        << subcommand;
  }
}

TEST(ClientProgram, NamesARefusedConnection) {
  const MockPeer peer{MockPeer::Manner::refuses};
  expect_every_subcommand_to_fail(peer,
                                  "cannot connect to " + peer.address() + ": Connection refused");
}

TEST(ClientProgram, NamesAPeerThatIsNotTickwire) {
  for (const char* greeting : {"HTTP/1.1 400 Bad Request\r\n\r\n", "SSH-2.0-OpenSSH_9.2\r\n",
                               "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"}) {
    expect_every_subcommand_to_fail(MockPeer{MockPeer::Manner::stays, greeting}, "Tickwire");
  }
}

TEST(ClientProgram, GivesUpOnAPeerThatIsSilentOrHangsUp) {
  expect_every_subcommand_to_fail(MockPeer{MockPeer::Manner::stays}, "answer");
  expect_every_subcommand_to_fail(MockPeer{MockPeer::Manner::hangs_up}, "closed the connection");
}

TEST(ClientProgram, WrongUsageIsOneLineAndStatusTwo) {
  const MockPeer peer{MockPeer::Manner::refuses};
  const std::string& address = peer.address();
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{}, "name a command"},
      {{"wach", address}, "unknown command \"wach\""},
      {{"watch"}, "ADDRESS"},
      {{"watch", "127.0.0.1"}, "port"},
      {{"watch", address, "--jsn"}, "unknown flag \"--jsn\""},
      {{"watch", address, "--ticks", "-1"}, "--ticks"},
      {{"watch", address, "--encoding", "zip"}, "--encoding"},
      {{"watch", address, "--commands", "-"}, "--name"},
      {{"watch", address, "--name", ""}, "--name"},
      {{"watch", address, "--name", "ann", "--join", "{"}, "--join"},
      {{"state", address, "--tick", "1.5"}, "--tick"},
      {{"bots", address, "--count", "0"}, "--count"},
      {{"bots", address, "--duration", "nan"}, "--duration"},
      {{"bots", address, "--max-rejected", "5"}, "--max-rejected"}};
  for (const auto& [arguments, cause] : mistakes) {
    EXPECT_TRUE(failed_with(run(client(arguments)), 2, cause));
  }
}

TEST(Watch, FailsOnADesync) {
  const MockPeer peer{MockPeer::Manner::stays, stream_that_disagrees()};
  EXPECT_TRUE(failed_with(run(client({"watch", peer.address(), "--json"})), 1, "out of sync"));
}

TEST(Watch, EndsWellWhenTheServerIsStopped) {
  const ScratchFolder folder;
  for (const Words& arguments :
       {Words{"archery"}, Words{"archery", "--save", folder / "room.save"}}) {
    StockServer server{arguments};
    Process watch{client({"watch", server.address, "--json", "--reconnect-for", "1000"})};
    watch.read_line();
    server.process.signal(SIGTERM);
    EXPECT_EQ(watch.wait().status, 0);
  }
}

TEST(Watch, OutlastsARestartIfAsked) {
  const ScratchFolder folder;
  const Words arguments{"archery", "--save", folder / "room.save", "--wait-for", "9"};
  StockServer first{arguments};
  Process watch{client({"watch", first.address, "--json", "--outlast-restarts", "--reconnect-for",
                        "100", "--ticks", "3"})};
  watch.read_line();
  first.process.signal(SIGTERM);
  first.process.wait();
  const StockServer second{{"archery", "--save", folder / "room.save", "--wait-for", "1"},
                           first.address};
  const Finished finished = watch.wait();
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(json_lines(finished.out).back()["tick"], 3);
  EXPECT_THAT(finished.out, testing::Not(testing::HasSubstr("rollback")));
}

TEST(Watch, FailsWhenTheServerIsLost) {
  StockServer server{{"archery"}};
  Process watch{client({"watch", server.address, "--reconnect-for", "0.2"})};
  watch.read_line();
  server.process.signal(SIGKILL);
  EXPECT_TRUE(failed_with(watch.wait(), 1, server.address));
}

TEST(Watch, FailsWhenItIsRefusedOrTheRoomFails) {
  const ScratchFolder folder;
  const PurseServer server;
  EXPECT_TRUE(failed_with(run(client({"watch", server.address() + "/attic"})), 1, "attic"));
  EXPECT_TRUE(
      failed_with(run(client({"watch", server.address(), "--name", "banned"})), 1, "not you"));
  EXPECT_TRUE(failed_with(
      run(client({"watch", server.address(), "--name", "ann", "--ticks", "99999", "--commands",
                  folder.write("moves", R"({"Say": {"text": "crash"}})")})),
      1, "the fuse blew"));
}

TEST(Watch, LeavesOnASignalAndWhenItsReaderGoes) {
  PurseServer server;
  for (const int signal : {SIGINT, SIGTERM}) {
    Process watch{client({"watch", server.address(), "--json", "--name", "ann", "--commands", "-",
                          "--ticks", "99999"})};
    watch.read_line();
    watch.signal(signal);
    EXPECT_EQ(watch.wait().status, 0);
  }
  const Finished piped =
      run({"bash", "-o", "pipefail", "-c", R"("$0" watch "$1" --json --name ann | head -n 1)",
           TICKWIRE_CLIENT, server.address()});
  EXPECT_EQ(piped.status, 0);
  EXPECT_EQ(piped.err, "");
  // A new player's first tick comes after those of the leavings.
  const Finished next =
      run(client({"watch", server.address(), "--name", "bob", "--json", "--ticks", "1"}));
  PrintedWorld world;
  for (const Json& line : json_lines(next.out)) world.apply(line);
  EXPECT_EQ(world.entities.size(), 2);
}

TEST(Watch, FailsWhenItsOutputOrRecordingCannotBeWritten) {
  const ScratchFolder folder;
  const PurseServer server;
  EXPECT_TRUE(failed_with(
      run({"bash", "-c", R"("$0" watch "$1" > /dev/full)", TICKWIRE_CLIENT, server.address()}), 1,
      "No space left"));

  const std::string file = folder.write("seen.rec", "precious");
  Words arguments = client({"watch", server.address(), "--ticks", "2", "--record", file});
  EXPECT_TRUE(failed_with(run(arguments), 1, "seen.rec"));
  EXPECT_EQ(folder.read("seen.rec"), "precious");
  arguments.emplace_back("--overwrite");
  EXPECT_EQ(run(arguments).status, 0);
  EXPECT_THAT(folder.read("seen.rec"), testing::HasSubstr("tickwire recording"));
}

}  // namespace
}  // namespace tickwire::test
