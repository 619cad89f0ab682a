// Flags and commands, behind a header that is free of CLI11.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/logging.hpp"
#include "tickwire/error.hpp"

namespace CLI {
class App;
class Option;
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

/// A flag or an argument that has just been declared.
class Flag {
 public:
  Flag(CLI::Option& option, std::string first_value)
      : option_(&option), first_value_(std::move(first_value)) {}

  /// What the help calls its value.
  Flag& type(const std::string& name);
  /// Makes the help show the value that its target has now, or this text.
  Flag& show_default(const std::optional<std::string>& text = {});
  Flag& group(const std::string& heading);
  /// The environment variable that stands in for it.
  Flag& variable(const std::string& name);
  Flag& required();
  Flag& needs(const Flag& other);
  /// Of a list: each use takes one word, with commas between its items.
  Flag& comma_separated();
  /// `check` throws an Error to refuse a value.
  Flag& check(std::function<void(const std::string&)> check);
  /// An empty value is usually a shell variable that was not set.
  Flag& not_empty(const std::string& what = "the value");
  /// Once the command runs: whether it, or its variable, was given.
  bool given() const;

 private:
  CLI::Option* option_;
  std::string first_value_;
};

/// Declares one command's flags. A name without dashes is an argument. Targets must outlast it.
class Command {
 public:
  template <class Value>
  using Store = std::function<void(Value)>;
  static constexpr std::uint64_t no_maximum = std::numeric_limits<std::uint64_t>::max();

  explicit Command(CLI::App& app) : app_(&app) {}

  Flag toggle(const std::string& name, bool& target, const std::string& help);
  Flag text(const std::string& name, std::string& target, const std::string& help);
  Flag text(const std::string& name, const Store<const std::string&>& store,
            const std::string& help);
  Flag list(const std::string& name, std::vector<std::string>& target, const std::string& help);
  /// Takes words of the form NAME=VALUE.
  Flag pairs(const std::string& name, std::map<std::string, std::string>& target,
             const std::string& help);
  Flag file(const std::string& name, std::string& target, const std::string& help);
  Flag choice(const std::string& name, const Store<const std::string&>& store,
              const std::vector<std::string>& choices, const std::string& help);

  /// `Whole` is an unsigned type that can hold `max`, or an optional one.
  template <class Whole>
  Flag whole(const std::string& name, Whole& target, const std::string& help, std::uint64_t min = 0,
             std::uint64_t max = no_maximum) {
    const auto store = [&target](std::uint64_t value) { target = static_cast<Whole>(value); };
    return add_whole(name, store, help, min, max, target);
  }
  /// The target is in bytes.
  Flag mebibytes(const std::string& name, std::size_t& target, const std::string& help);

  Flag real(const std::string& name, double& target, const std::string& help, double min,
            double max);
  Flag seconds(const std::string& name, std::chrono::duration<double>& target,
               const std::string& help, double min, double max);
  Flag seconds(const std::string& name, std::chrono::milliseconds& target, const std::string& help,
               double min, double max);

  /// Gives each flag that it has so far its variable: TICKWIRE_TICK_RATE for --tick-rate.
  void add_variables();
  /// Runs once all flags have been read without a mistake, and not for --help.
  void after_flags(std::function<void()> fn);

 private:
  Flag add_whole(const std::string& name, const Store<std::uint64_t>& store,
                 const std::string& help, std::uint64_t min, std::uint64_t max,
                 std::optional<std::uint64_t> first_value);
  Flag add_real(const std::string& name, const Store<double>& store, const std::string& help,
                double min, double max, double first_value);

  CLI::App* app_;
};

/// Decimal digits only, or it throws. Left alone, CLI11 reads -1 as 2^64 - 1 and 010 as 8.
std::uint64_t parse_whole(const std::string& text, std::uint64_t min = 0,
                          std::uint64_t max = Command::no_maximum);

/// Whether an environment variable is set to nothing, as `NAME=${UNSET}` leaves it.
bool variable_is_empty(const std::string& name);
/// Its value, which is empty if it is not set. One that is set to nothing draws a warning.
std::string read_variable(const std::string& name, const Logger& log);

/// A program made of commands, with --help, --version, --log-level and --log-format.
class CommandLine {
 public:
  /// `examples` are whole command lines, shown at the end of --help.
  CommandLine(std::string name, std::string description, const std::vector<std::string>& examples);
  ~CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;

  /// Declares a command; add its flags to the result. `action` returns the exit status.
  Command command(std::string name, std::string description,
                  const std::vector<std::string>& examples, std::function<int()> action);
  /// For a program that does one thing, and so takes no command's name.
  Command only_command(std::function<int()> action);

  /// Writes to stderr, at the level that the user chose.
  const Logger& logger() const { return logger_; }

  /// Runs the chosen command and returns the exit status. Wrong usage, an exception and a failure
  /// to write to stdout each become one line on stderr.
  int run(int argc, const char* const* argv);

 private:
  void add_shared_flags(CLI::App& app);
  void warn_of_empty_variables(const CLI::App& command) const;
  int dispatch(int argc, const char* const* argv);

  std::unique_ptr<CLI::App> app_;
  std::vector<std::pair<CLI::App*, std::function<int()>>> commands_;
  std::string log_level_ = "info";
  std::string log_format_ = "text";
  Logger logger_;
};

}  // namespace tickwire::detail
