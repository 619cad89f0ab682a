#include <gmock/gmock.h>
#include <spdlog/logger.h>

#include <cstdlib>

#include "cli/command_line.hpp"

namespace tickwire::detail {
namespace {

using testing::HasSubstr;

// Null unsets it.
void set_log_level_variable(const char* level) {
#ifdef _WIN32
  _putenv_s("TICKWIRE_LOG_LEVEL", level != nullptr ? level : "");
#else
  if (level != nullptr) setenv("TICKWIRE_LOG_LEVEL", level, 1);
  if (level == nullptr) unsetenv("TICKWIRE_LOG_LEVEL");
#endif
}

class CommandLineRun : public testing::Test {
 protected:
  // Runs a small program with the commands `play FILE` and `list`.
  int run(std::vector<const char*> arguments) {
    CommandLine program{"tool", "Does things", {"tool play a.rec"}};
    Command play = program.command("play", "Plays", {"tool play b.rec --ticks 5"}, [&] {
      program.logger()->debug("some detail");
      return action();
    });
    play.text("FILE", file, "A file").required();
    play.whole("--ticks", ticks, "How many", 1, 1000);
    play.real("--speed", speed, "How fast", 0.01, 100);
    program.command("list", "Lists", {}, [] { return exit_failed; });

    arguments.insert(arguments.begin(), "/some/path");
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = program.run(static_cast<int>(arguments.size()), arguments.data());
    out = testing::internal::GetCapturedStdout();
    err = testing::internal::GetCapturedStderr();
    return status;
  }

  void TearDown() override { set_log_level_variable(nullptr); }

  std::function<int()> action = [] { return exit_done; };
  std::string file, out, err;
  std::uint64_t ticks = 0;
  double speed = 0;
};

TEST_F(CommandLineRun, ReturnsTheStatusOfTheChosenCommand) {
  EXPECT_EQ(run({"play", "a.rec", "--ticks", "010", "--speed", "0.5"}), 0);
  EXPECT_EQ(std::tie(file, ticks, speed), std::tuple("a.rec", 10U, 0.5));
  EXPECT_EQ(out + err, "");
  EXPECT_EQ(run({"list"}), 1);
}

TEST_F(CommandLineRun, TakesAFileThatIsNamedLikeACommand) {
  EXPECT_EQ(run({"play", "list"}), 0);
  EXPECT_EQ(file, "list");
}

TEST_F(CommandLineRun, PrintsHelpWithExamplesAndTheVersion) {
  EXPECT_EQ(run({"--help"}), 0);
  EXPECT_THAT(out, HasSubstr("Examples:\n  tool play a.rec"));
  EXPECT_EQ(run({"play", "--help"}), 0);
  EXPECT_THAT(out, testing::AllOf(HasSubstr("--log-level"), HasSubstr("b.rec --ticks 5")));
  for (const auto& arguments : {std::vector{"--version"}, std::vector{"play", "--version"}}) {
    EXPECT_EQ(run(arguments), 0);
#ifdef _WIN32  // There GoogleTest has regular expressions of its own.
    EXPECT_THAT(out, testing::MatchesRegex("tool \\d+\\.\\d+\\.\\d+\n"));
#else
    EXPECT_THAT(out, testing::MatchesRegex("tool [0-9]+\\.[0-9]+\\.[0-9]+\n"));
#endif
  }
}

TEST_F(CommandLineRun, WrongUsageIsOneLineAndStatusTwo) {
  const std::pair<std::vector<const char*>, const char*> cases[] = {
      {{}, "name a command: play, list; see tool --help"},
      {{"paly", "a"}, "unknown command \"paly\" (known: play, list)"},
      {{"play"}, "FILE is required; see tool play --help"},
      {{"play", "--tick"}, "unknown flag \"--tick\""},
      {{"play", "a", "b\nc"}, "unexpected argument \"b\\nc\""},
      {{"play", "a", "--ticks"}, "--ticks"},
      {{"play", "a", "--ticks", "-1"}, "\"-1\" is not a whole number from 1 to 1000"},
      {{"play", "a", "--ticks", "1001"}, "not a whole number"},
      {{"play", "a", "--ticks", "1.5"}, "not a whole number"},
      {{"play", "a", "--speed", "nan"}, "\"nan\" is not a number from 0.01 to 100"},
      {{"play", "a", "--log-level", "loud"}, "unknown log level \"loud\""},
  };
  for (const auto& [arguments, message] : cases) {
    EXPECT_EQ(run(arguments), 2) << message;
    EXPECT_THAT(err, HasSubstr(message));
    EXPECT_EQ(err.find('\n'), err.size() - 1);
    EXPECT_EQ(out, "");
  }
}

TEST_F(CommandLineRun, AFailureIsOneLineAndStatusOneEvenWithoutLogs) {
  action = []() -> int { throw Error{"a\x1b[2J.rec: no such file"}; };
  EXPECT_EQ(run({"play", "a", "--log-level", "off"}), 1);
  EXPECT_EQ(err, "tool: a\\x1b[2J.rec: no such file\n");
}

TEST_F(CommandLineRun, ACommandCanFindWrongUsageLate) {
  action = []() -> int { throw UsageError{"unknown setting"}; };
  EXPECT_EQ(run({"play", "a"}), 2);
  EXPECT_EQ(err, "tool: unknown setting; see tool play --help\n");
}

TEST_F(CommandLineRun, TheLogLevelFlagWinsOverItsVariableWhereverItStands) {
  set_log_level_variable("debug");
  run({"play", "a"});
  EXPECT_THAT(err, HasSubstr("debug: some detail"));
  run({"--log-level", "info", "play", "a"});
  EXPECT_EQ(err, "");
  run({"play", "a", "--log-level", "warn"});
  EXPECT_EQ(err, "");
}

TEST(CommandLineDeathTest, OutputThatIsLostIsAFailure) {
  const auto print_to_full_disk = [] {
    if (std::freopen("/dev/full", "w", stdout) == nullptr) std::abort();
    CommandLine program{"tool", "", {}};
    program.command("print", "", {}, [] { return std::puts("result") < 0 ? 3 : exit_done; });
    const char* arguments[] = {"tool", "print"};
    std::_Exit(program.run(2, arguments));
  };
  EXPECT_EXIT(print_to_full_disk(), testing::ExitedWithCode(1), "cannot write to standard output");
}

}  // namespace
}  // namespace tickwire::detail
