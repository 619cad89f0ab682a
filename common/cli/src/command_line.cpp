// The only source file that compiles CLI11.
#include "cli/command_line.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/logger.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "cli/printable.hpp"
#include "platform/read_real.hpp"
#include "tickwire/detail/thrown_text.hpp"

namespace tickwire::detail {
namespace {

using Seconds = std::chrono::duration<double>;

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
  if (app.get_subcommands().size() < app.get_require_subcommand_min()) {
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

// CLI11's own range lets NaN through.
double parse_real(const std::string& text, double min, double max) {
  const std::optional<double> value = read_real(text);
  if (value && *value >= min && *value <= max) return *value;
  throw Error(fmt::format("\"{}\" is not a number from {} to {}", text, min, max));
}

}  // namespace

std::uint64_t parse_whole(const std::string& text, std::uint64_t min, std::uint64_t max) {
  std::uint64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value);
  if (failure == std::errc{} && stop == end && value >= min && value <= max) return value;
  throw Error(fmt::format("\"{}\" is not a whole number from {} to {}", text, min, max));
}

bool variable_is_empty(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr && *value == '\0';
}

std::string read_variable(const std::string& name, const Logger& log) {
  if (variable_is_empty(name)) log->warn("{} is set but empty, so it is ignored", name);
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

Flag& Flag::type(const std::string& name) {
  option_->type_name(name);
  return *this;
}

Flag& Flag::show_default(const std::optional<std::string>& text) {
  option_->default_str(text.value_or(first_value_));
  return *this;
}

Flag& Flag::group(const std::string& heading) {
  option_->group(heading);
  return *this;
}

Flag& Flag::variable(const std::string& name) {
  option_->envname(name);
  return *this;
}

bool Flag::given() const { return option_->count() > 0; }

Flag& Flag::required() {
  option_->required();
  return *this;
}

Flag& Flag::needs(const Flag& other) {
  option_->needs(other.option_);
  return *this;
}

Flag& Flag::comma_separated() {
  option_->allow_extra_args(false)->delimiter(',');
  return *this;
}

Flag& Flag::check(std::function<void(const std::string&)> check) {
  option_->check([accept = std::move(check)](const std::string& text) -> std::string {
    try {
      accept(text);
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  });
  return *this;
}

Flag& Flag::not_empty(const std::string& what) {
  return check([what](const std::string& text) {
    if (text.empty()) throw Error(what + " is empty");
  });
}

Flag Command::toggle(const std::string& name, bool& target, const std::string& help) {
  return {*app_->add_flag(name, target, help), {}};
}

Flag Command::text(const std::string& name, std::string& target, const std::string& help) {
  return {*app_->add_option(name, target, help), target};
}

Flag Command::text(const std::string& name, const Store<const std::string&>& store,
                   const std::string& help) {
  return {*app_->add_option_function<std::string>(name, store, help), {}};
}

Flag Command::list(const std::string& name, std::vector<std::string>& target,
                   const std::string& help) {
  return {*app_->add_option(name, target, help), {}};
}

Flag Command::pairs(const std::string& name, std::map<std::string, std::string>& target,
                    const std::string& help) {
  const auto store = [&target](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      target[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
  };
  return Flag(*app_->add_option_function<std::vector<std::string>>(name, store, help), {})
      .type("NAME=VALUE")
      .check([](const std::string& word) {
        if (word.starts_with('=') || word.find('=') == std::string::npos) {
          throw Error('"' + word + "\" is not NAME=VALUE");
        }
      });
}

Flag Command::file(const std::string& name, std::string& target, const std::string& help) {
  return text(name, target, help).type("FILE").not_empty("the file's name");
}

Flag Command::choice(const std::string& name, const Store<const std::string&>& store,
                     const std::vector<std::string>& choices, const std::string& help) {
  return text(name, store, help)
      .type(fmt::to_string(fmt::join(choices, "|")))
      .check([choices](const std::string& given) {
        if (std::ranges::count(choices, given) != 0) return;
        throw Error(fmt::format("{} not in {{{}}}", given, fmt::join(choices, ",")));
      });
}

Flag Command::add_whole(const std::string& name, const Store<std::uint64_t>& store,
                        const std::string& help, std::uint64_t min, std::uint64_t max,
                        std::optional<std::uint64_t> first_value) {
  const auto read = [store](const std::string& text) { store(parse_whole(text)); };
  return Flag(*app_->add_option_function<std::string>(name, read, help),
              std::to_string(first_value.value_or(0)))
      .type("N")
      .check([min, max](const std::string& text) { parse_whole(text, min, max); });
}

Flag Command::mebibytes(const std::string& name, std::size_t& target, const std::string& help) {
  const auto store = [&target](std::uint64_t value) { target = value << 20U; };
  return add_whole(name, store, help, 1, SIZE_MAX >> 20U, target >> 20U).type("MIB").show_default();
}

Flag Command::add_real(const std::string& name, const Store<double>& store, const std::string& help,
                       double min, double max, double first_value) {
  const auto read = [=](const std::string& text) { store(parse_real(text, min, max)); };
  return Flag(*app_->add_option_function<std::string>(name, read, help),
              fmt::format("{:g}", first_value))
      .show_default()
      .check([min, max](const std::string& text) { parse_real(text, min, max); });
}

Flag Command::real(const std::string& name, double& target, const std::string& help, double min,
                   double max) {
  return add_real(name, [&target](double value) { target = value; }, help, min, max, target);
}

Flag Command::seconds(const std::string& name, Seconds& target, const std::string& help, double min,
                      double max) {
  const auto store = [&target](double value) { target = Seconds(value); };
  return add_real(name, store, help, min, max, target.count()).type("SECONDS");
}

Flag Command::seconds(const std::string& name, std::chrono::milliseconds& target,
                      const std::string& help, double min, double max) {
  const auto store = [&target](double value) {
    target = std::chrono::round<std::chrono::milliseconds>(Seconds(value));
  };
  return add_real(name, store, help, min, max, Seconds(target).count()).type("SECONDS");
}

void Command::add_variables() {
  for (CLI::Option* flag : app_->get_options()) {
    if (flag->get_positional()) continue;
    std::string name = flag->get_single_name();
    if (name == "help" || name == "version" || name.starts_with("log-")) continue;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
      return static_cast<char>(letter == '-' ? '_' : std::toupper(letter));
    });
    flag->envname("TICKWIRE_" + name);
  }
}

void Command::after_flags(std::function<void()> fn) { app_->final_callback(std::move(fn)); }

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

Command CommandLine::command(std::string name, std::string description,
                             const std::vector<std::string>& examples,
                             std::function<int()> action) {
  CLI::App* command = app_->add_subcommand(std::move(name), std::move(description));
  command->group("Commands")->footer(examples_footer(examples));
  add_shared_flags(*command);
  commands_.emplace_back(command, std::move(action));
  return Command(*command);
}

Command CommandLine::only_command(std::function<int()> action) {
  app_->require_subcommand(0);
  commands_.emplace_back(app_.get(), std::move(action));
  return Command(*app_);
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
    if (!command->parsed()) continue;
    warn_of_empty_variables(*command);
    return action();
  }
  return exit_usage;
}

void CommandLine::warn_of_empty_variables(const CLI::App& command) const {
  for (const CLI::Option* flag : command.get_options()) {
    if (flag->count() == 0 && !flag->get_envname().empty()) {
      read_variable(flag->get_envname(), logger_);
    }
  }
  for (const auto& [name, flag] : {std::pair{"TICKWIRE_LOG_LEVEL", "--log-level"},
                                   std::pair{"TICKWIRE_LOG_FORMAT", "--log-format"}}) {
    if (app_->count(flag) + command.count(flag) == 0) read_variable(name, logger_);
  }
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
  } catch (...) {
    report(thrown_text());
    return exit_failed;
  }
}

}  // namespace tickwire::detail
