#include "command_line.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/logger.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <iostream>

#include "printable.hpp"

namespace tickwire::detail {
namespace {

std::string examples_footer(const std::vector<std::string>& examples) {
  std::string footer = examples.empty() ? "" : "Examples:\n";
  for (const std::string& example : examples) footer += "  " + example + "\n";
  return footer;
}

// A word that CLI11 could not place explains a failure better than what is missing because of it.
void refuse_unknown_words(const CLI::App& app) {
  std::vector<std::string> words = app.remaining(true);
  std::erase(words, "--");
  if (!words.empty() && words.front().starts_with('-')) {
    throw UsageError{"unknown flag \"" + words.front() + '"'};
  }
  if (app.get_subcommands().empty()) {
    std::string known;
    for (const CLI::App* command : app.get_subcommands({})) {
      known += (known.empty() ? "" : ", ") + command->get_name();
    }
    throw UsageError{words.empty()
                         ? "name a command: " + known
                         : fmt::format("unknown command \"{}\" (known: {})", words.front(), known)};
  }
  if (!words.empty()) throw UsageError{"unexpected argument \"" + words.front() + '"'};
}

template <class Number>
bool parse_all(const std::string& text, Number& value) {
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value);
  return failure == std::errc{} && stop == end;
}

}  // namespace

CommandLine::CommandLine(std::string name, std::string description,
                         const std::vector<std::string>& examples)
    : app_(std::make_unique<CLI::App>(std::move(description), std::move(name))),
      logger_(make_logger()) {
  app_->require_subcommand(1);
  app_->footer(examples_footer(examples));
  add_shared_flags(*app_);
}

CommandLine::~CommandLine() = default;

void CommandLine::add_shared_flags(CLI::App& app) {
  app.set_version_flag("--version", app_->get_name() + " " TICKWIRE_VERSION,
                       "Print the version and exit");
  app.add_option("--log-level", log_level_,
                 "trace, debug, info (the default), warning, error, critical or off "
                 "(Env:TICKWIRE_LOG_LEVEL)")
      ->type_name("LEVEL");
  app.add_option("--log-format", log_format_,
                 "text (the default), or json for one object a line (Env:TICKWIRE_LOG_FORMAT)")
      ->type_name("FORMAT");
}

CLI::App& CommandLine::command(std::string name, std::string description,
                               const std::vector<std::string>& examples,
                               std::function<int()> action) {
  CLI::App* command = app_->add_subcommand(std::move(name), std::move(description));
  command->group("Commands")->footer(examples_footer(examples));
  add_shared_flags(*command);
  commands_.emplace_back(command, std::move(action));
  return *command;
}

int CommandLine::dispatch(int argc, const char* const* argv) {
  // Each flag exists before and after the command. CLI11 would let the variable fill in for the
  // second and so override the first.
  for (const auto& [name, value] : {std::pair{"TICKWIRE_LOG_LEVEL", &log_level_},
                                    std::pair{"TICKWIRE_LOG_FORMAT", &log_format_}}) {
    const char* given = std::getenv(name);
    if (given != nullptr && *given != '\0') *value = given;
  }
  try {
    app_->parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app_->exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(*app_);
    throw UsageError{error.what()};
  }
  try {
    logger_ = make_logger(log_level_, {}, log_format_);
  } catch (const Error& error) {
    throw UsageError{error.what()};
  }
  for (const auto& [command, action] : commands_) {
    if (command->parsed()) return action();
  }
  return exit_usage;
}

int CommandLine::run(int argc, const char* const* argv) {
  const auto report = [&](const std::string& message) {
    if (log_format_ == "json") return make_logger("error", {}, "json")->error("{}", message);
    std::cerr << printable(app_->get_name() + ": " + message) + '\n';
  };
  try {
    const int status = dispatch(argc, argv);
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw Error{"cannot write to standard output, so the output is incomplete"};
    }
    return status;
  } catch (const UsageError& error) {
    std::string help = app_->get_name();
    for (const CLI::App* command : app_->get_subcommands()) help += " " + command->get_name();
    report(fmt::format("{}; see {} --help", error.what(), help));
    return exit_usage;
  } catch (const std::exception& error) {
    report(error.what());
    return exit_failed;
  }
}

CLI::Validator whole_number(std::uint64_t min, std::uint64_t max) {
  const auto check = [min, max](std::string& text) -> std::string {
    std::uint64_t value = 0;
    if (!parse_all(text, value) || value < min || value > max) {
      return fmt::format("\"{}\" is not a whole number from {} to {}", text, min, max);
    }
    text = std::to_string(value);
    return {};
  };
  return {check, ""};
}

CLI::Validator real_number(double min, double max) {
  const auto check = [min, max](const std::string& text) -> std::string {
    double value = 0;
    if (parse_all(text, value) && value >= min && value <= max) return {};
    return fmt::format("\"{}\" is not a number from {} to {}", text, min, max);
  };
  return {check, ""};
}

}  // namespace tickwire::detail
