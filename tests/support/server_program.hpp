#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "process.hpp"
#include "scratch_folder.hpp"

namespace tickwire::test {

/// Runs tickwire-server in a folder of its own, by default on a free port.
class ServerProgramTest : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  static Words command(Words words) {
    words.insert(words.begin(), {TICKWIRE_SERVER, "run"});
    return words;
  }
  Process start(const Words& words) const { return Process{command(words), options}; }
  Finished host(const Words& words) const { return run(command(words), options); }

  /// Expects this status, nothing on stdout, and one line on stderr that has all these parts.
  static void expect_refusal(const Finished& result, int status, const Words& parts) {
    EXPECT_EQ(result.status, status) << result.err;
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
    for (const std::string& part : parts) EXPECT_THAT(result.err, testing::HasSubstr(part));
  }

  ScratchFolder folder;
  ProcessOptions options{.environment = {{"TICKWIRE_LISTEN", "127.0.0.1:0"}},
                         .folder = folder.path()};
};

}  // namespace tickwire::test
