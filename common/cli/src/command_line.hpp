#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>
#include "tickwire/error.hpp"

#include "logging.hpp"

namespace CLI {
class App;
class Validator;
}  // namespace CLI

namespace tickwire::detail {

inline constexpr int exit_done = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_usage = 2;

/// A mistake in the arguments that shows only once a command runs. It exits with `exit_usage`.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A program made of commands, with --help, --version, --log-level and --log-format.
class CommandLine {
 public:
  /// `examples` are whole command lines, shown at the end of --help.
  CommandLine(std::string name, std::string description, const std::vector<std::string>& examples);
  ~CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  /// Declares a command; add its flags to the result. `action` returns the exit status.
  CLI::App& command(std::string name, std::string description,
                    const std::vector<std::string>& examples, std::function<int()> action);

  /// Writes to stderr, at the level that the user chose.
  const Logger& logger() const { return logger_; }

  /// Runs the chosen command and returns the exit status. Wrong usage, an exception and a failure
  /// to write to stdout each become one line on stderr.
  int run(int argc, const char* const* argv);

 private:
  void add_shared_flags(CLI::App& app);
  int dispatch(int argc, const char* const* argv);

  std::unique_ptr<CLI::App> app_;
  std::vector<std::pair<CLI::App*, std::function<int()>>> commands_;
  std::string log_level_ = "info";
  std::string log_format_ = "text";
  Logger logger_;
};

/// For `option->transform(...)`: decimal digits only. Left alone, CLI11 reads -1 as 2^64 - 1 and
/// 010 as 8.
CLI::Validator whole_number(std::uint64_t min = 0,
                            std::uint64_t max = std::numeric_limits<std::uint64_t>::max());

/// For `option->check(...)`: a number from `min` to `max`. CLI11's own range lets NaN through.
CLI::Validator real_number(double min, double max);

}  // namespace tickwire::detail
