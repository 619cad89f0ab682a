// The two programs, and what their JSON means.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "process.hpp"
#include "scratch_folder.hpp"

namespace tickwire::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// The command line of tickwire-client with these arguments.
Words client(Words arguments);

/// `tickwire-server run` on a loopback port.
struct StockServer {
  explicit StockServer(Words arguments, const std::string& listen = "127.0.0.1:0");

  Process process;
  std::string address;
};

std::vector<std::string> lines_of(const std::string& text);
std::vector<Json> json_lines(const std::string& text);

/// The program gave that status, and one line on stderr that holds `cause`.
testing::AssertionResult failed_with(const Finished& program, int status, const std::string& cause);

/// Entities by id, as a reader of tick lines would keep them.
struct PrintedWorld {
  /// From the output of `state`.
  static PrintedWorld of_state(const std::string& text);

  /// Fails the test if the line does not fit what came before it. It follows only components.
  void apply(const Json& line);

  std::map<std::uint64_t, Json> entities;
};

}  // namespace tickwire::test
