// Each client has a hosts file of its own, which is all that it looks a name up in.
#include <sys/stat.h>

#include "support/namespaces.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

class HostNames : public testing::Test {
 protected:
  void SetUp() override {
    if (!can_contain()) GTEST_SKIP() << "this system allows no namespaces";
  }

  Finished run_client(const Words& words) const {
    folder.write("nsswitch.conf", "hosts: files\n");
    folder.write("host.conf", "multi on\n");
    return run(contained("for file in hosts nsswitch.conf host.conf; do "
                         R"(mount --bind $file /etc/$file || exit 9; done; exec "$@")",
                         client(words)),
               {.folder = folder.path()});
  }

  ScratchFolder folder;
};

TEST_F(HostNames, OneThatIsSilentOrClosedDoesNotHideTheOneThatAnswers) {
  const StockServer server{{"orbits"}};
  const std::string port = server.address.substr(server.address.rfind(':') + 1);
  folder.write("hosts", "::1 game.test\n127.0.0.1 game.test\n");
  EXPECT_EQ(run_client({"state", "game.test:" + port}).status, 0);

  // A socket whose queue is full ignores those who call.
  Process silent{{TICKWIRE_PYTHON, "-c", R"(import socket, sys
address = ("::1", int(sys.argv[1]))
try:
    full = socket.create_server(address, family=socket.AF_INET6, backlog=0)
    first = socket.create_connection(address)
except OSError as error:
    print(error, flush=True)
print("silent", flush=True)
sys.stdin.read())",
                  port}};
  if (const std::string line = silent.read_line(); line != "silent") GTEST_SKIP() << line;
  const Finished watched = run_client({"state", "game.test:" + port});
  EXPECT_EQ(watched.status, 0) << watched.err;
}

TEST_F(HostNames, OneThatIsUnknownIsNamed) {
  folder.write("hosts", "");
  EXPECT_TRUE(
      failed_with(run_client({"state", "game.test:1"}), 1, "cannot find the host game.test"));
}

TEST_F(HostNames, AClientEndsWithoutWaitingForALookup) {
  // The lookup waits for ever to open this.
  ASSERT_EQ(mkfifo((folder / "hosts").c_str(), 0600), 0);
  EXPECT_TRUE(failed_with(run_client({"watch", "game.test:1", "--timeout", "0.2"}), 1, "answer"));
  EXPECT_EQ(run_client({"bots", "game.test:1", "--count", "3", "--timeout", "0.2"}).status, 1);
}

}  // namespace
}  // namespace tickwire::test
