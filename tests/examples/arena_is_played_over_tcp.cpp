#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "arena_over_tcp.hpp"
#include "support/process.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

TEST(ArenaOverTcp, EachCommandIsAppliedOnceWhileConnectionsAreCut) {
  const BotMatch match =
      play_with_bots({.count = 10, .duration = 2s, .command_rate = 30, .cut_every = 400ms});
  EXPECT_THAT(match.report.failures, testing::IsEmpty());
  EXPECT_EQ(match.report.connected, 10);
  EXPECT_EQ(match.report.desyncs, 0);
  EXPECT_GT(match.report.cuts, 0);
  EXPECT_GT(match.applied, 0);
  EXPECT_EQ(match.applied, match.sent);
  EXPECT_EQ(match.mismatches, 0);
}

TEST(ArenaOverTcp, StockBotsAreAccepted) {
  const HostedArena host;
  const auto report = tickwire::run_bots(host.address(), {.count = 5, .duration = 1s});
  EXPECT_THAT(report.failures, testing::IsEmpty());
  EXPECT_GT(report.accepted, 0);
  EXPECT_EQ(report.rejected, 0);
}

TEST(ArenaOverTcp, StockBotsCanHoldTheirInput) {
  const HostedArena host;
  const tickwire::BotsOptions options{.duration = 3s, .command_rate = 5, .hold_input = true};
  const auto report = tickwire::run_bots(host.address(), options);
  EXPECT_THAT(report.failures, testing::IsEmpty());
  EXPECT_GT(report.accepted, 2 * 3 * 5) << "more than its turns can have sent";
  EXPECT_EQ(report.rejected, 0);
}

class PseudoTerminal {
 public:
  PseudoTerminal() { EXPECT_EQ(grantpt(master_) + unlockpt(master_), 0); }
  ~PseudoTerminal() { close(master_); }

  std::string path() const { return ptsname(master_); }
  void type(std::string_view keys) const { EXPECT_GT(write(master_, keys.data(), keys.size()), 0); }
  /// Reads until this text has been shown, and returns all that was.
  std::string read_until(std::string_view text) const {
    std::string shown;
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (shown.find(text) == std::string::npos && std::chrono::steady_clock::now() < deadline) {
      std::array<char, 4096> bytes{};
      pollfd readable{master_, POLLIN, 0};
      if (poll(&readable, 1, 100) <= 0) continue;
      const ssize_t count = read(master_, bytes.data(), bytes.size());
      if (count > 0) shown.append(bytes.data(), static_cast<std::size_t>(count));
    }
    EXPECT_THAT(shown, testing::HasSubstr(std::string(text)));
    return shown;
  }
  bool echoes() const {
    termios mode{};
    return tcgetattr(master_, &mode) == 0 && (mode.c_lflag & ECHO) != 0;
  }

 private:
  int master_ = posix_openpt(O_RDWR | O_NOCTTY);
};

TEST(ArenaClient, PlaysByKeysAndGivesTheTerminalBack) {
  HostedArena host{{.settings = {{"opponents", "0"}}}};
  const PseudoTerminal terminal;
  tickwire::test::Process client({"sh", "-c", R"(exec "$0" ann "$1" <"$2" >"$2")", ARENA_CLIENT,
                                  host.address(), terminal.path()});
  EXPECT_THAT(terminal.read_until("arrows |||||"), testing::HasSubstr("@"));
  EXPECT_FALSE(terminal.echoes());
  terminal.type("\033[Cl");
  terminal.read_until("arrows ||||.");
  client.signal(SIGTERM);
  terminal.read_until("\033[?1049l");
  EXPECT_EQ(client.wait().status, 0);
  EXPECT_TRUE(terminal.echoes());
  EXPECT_GE(host.stop().at("ann").count, 1);
}

TEST(ArenaClient, SaysWhatItNeeds) {
  const auto piped = tickwire::test::run({ARENA_CLIENT, "ann", "127.0.0.1:0"});
  EXPECT_EQ(piped.status, 1);
  EXPECT_THAT(piped.err, testing::HasSubstr("needs a terminal"));
  EXPECT_EQ(tickwire::test::run({ARENA_CLIENT}).status, 2);
}

}  // namespace
}  // namespace arena
