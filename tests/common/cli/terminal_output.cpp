#include <fcntl.h>
#include <gmock/gmock.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <random>

#include "cli/logging.hpp"
#include "cli/printable.hpp"
#include "cli/progress.hpp"

namespace tickwire::detail {
namespace {

using namespace std::chrono_literals;

TEST(Printable, LeavesOrdinaryTextInAnyScript) {
  const std::string text = "Zoë 中文 🏹 C:\\saves \"a\" {} %s";
  EXPECT_EQ(printable(text), text);
}

TEST(Printable, EscapesWhatCouldSteerATerminal) {
  EXPECT_EQ(printable(std::string("a\n\r\t\x1b[2J\x7f\0", 10)), R"(a\n\r\t\x1b[2J\x7f\x00)");
  EXPECT_EQ(printable("\xc2\x9b|\xe2\x80\xa8|\xe2\x80\x8f"), R"(\u009b|\u2028|\u200f)");
}

TEST(Printable, EscapesBrokenUtf8AndKeepsWhatFollows) {
  EXPECT_EQ(printable("\x9b|\xc3z|\xc0\x8a|\xed\xa0\x80|\xe2\x80"),
            R"(\x9b|\xc3z|\xc0\x8a|\xed\xa0\x80|\xe2\x80)");
}

TEST(Printable, ChangesNothingTheSecondTime) {
  std::mt19937 random{1};
  for (int round = 0; round < 500; ++round) {
    std::string text(16, '\0');
    for (char& byte : text) byte = static_cast<char>(random());
    const std::string once = printable(text);
    ASSERT_EQ(printable(once), once);
    ASSERT_TRUE(std::ranges::none_of(once, [](unsigned char c) { return c < 0x20; }));
  }
}

TEST(Logging, APlayersNameCannotForgeALine) {
  testing::internal::CaptureStderr();
  make_logger()->info("{} joined", "ann\nerror: disk full");
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_THAT(log, testing::EndsWith(" info: ann\\nerror: disk full joined\n"));
}

TEST(Logging, EachLoggerHasItsOwnLevelAndHandler) {
  std::vector<std::string> lines;
  const auto keep = [&](std::string_view level, std::string_view message) {
    lines.push_back(std::string{level} + " " + std::string{message});
  };
  const Logger quiet = make_logger("warning", keep);
  const Logger loud = make_logger("debug", keep);
  quiet->info("dropped");
  quiet->warn("a\tb");
  loud->debug("kept");
  EXPECT_THAT(lines, testing::ElementsAre("warning a\\tb", "debug kept"));
  EXPECT_EQ(spdlog::get("tickwire"), nullptr);
}

#ifndef _WIN32  // These need a pseudo-terminal and a pipe.
// Shows some progress on the descriptor `to`, and returns what arrives at `from`.
std::string progress_through(int to, int from) {
  std::FILE* stream = fdopen(to, "w");
  {
    const auto start = Progress::Clock::now();
    Progress progress{"Reading", 200, stream};
    progress.update(10, start);
    progress.update(100, start + 1h);
    progress.update(120, start + 1h + 1ms);
    progress.update(900, start + 2h);
  }
  std::fputc('.', stream);
  std::fflush(stream);
  std::string seen;
  for (char c = 0; read(from, &c, 1) == 1 && c != '.';) seen += c;
  std::fclose(stream);
  close(from);
  return seen;
}

TEST(Progress, ShowsOnATerminalAfterAMomentAndErasesItself) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  EXPECT_EQ(progress_through(open(ptsname(terminal), O_WRONLY | O_NOCTTY), terminal),
            "\rReading: 50%\rReading: 100%\r             \r");
}

TEST(Progress, StaysOutOfAPipe) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  EXPECT_EQ(progress_through(ends[1], ends[0]), "");
}
#endif

}  // namespace
}  // namespace tickwire::detail
