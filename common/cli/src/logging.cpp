#include "cli/logging.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <iomanip>
#include <mutex>
#include <sstream>
#include <string>
#include <utility>

#include "cli/printable.hpp"
#include "tickwire/detail/thrown_text.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

class PrintableSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  PrintableSink(LogHandler handler, bool json) : handler_(std::move(handler)), json_(json) {
    stderr_.set_formatter(
        json ? std::make_unique<spdlog::pattern_formatter>(
                   R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                   spdlog::pattern_time_type::utc, "\n")
             : std::make_unique<spdlog::pattern_formatter>("%Y-%m-%d %H:%M:%S.%e %^%l%$: %v",
                                                           spdlog::pattern_time_type::local, "\n"));
  }

 private:
  // Text that is printable needs only two escapes to be a JSON string.
  static std::string json_member(const char* name, const std::string& text) {
    std::ostringstream member;
    member << std::quoted(name) << ':' << std::quoted(text);
    return std::move(member).str();
  }

  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string room = printable({message.logger_name.data(), message.logger_name.size()});
    std::string text = printable({message.payload.data(), message.payload.size()});
    if (json_ && !handler_) {
      text = (room.empty() ? "" : json_member("room", room) + ",") + json_member("message", text);
    } else if (!room.empty()) {
      text = "room \"" + room + "\": " + text;
    }
    if (handler_) {
      const auto level = spdlog::level::to_string_view(message.level);
      try {
        return handler_({level.data(), level.size()}, text);
      } catch (...) {
        // spdlog reports a std::exception on stderr, and lets any other through to the caller.
        throw Error("the handler of the log threw: " + thrown_text());
      }
    }
    spdlog::details::log_msg escaped = message;
    escaped.payload = text;
    stderr_.log(escaped);
  }

  void flush_() override { stderr_.flush(); }

  LogHandler handler_;
  bool json_;
  spdlog::sinks::stderr_color_sink_mt stderr_;
};

void set_log_level(spdlog::logger& logger, std::string_view level) {
  // spdlog takes every name that it does not know for "off".
  const auto parsed = spdlog::level::from_str(std::string{level});
  if (parsed == spdlog::level::off && level != "off") {
    throw Error{"unknown log level \"" + printable(level) +
                "\" (known: trace, debug, info, warning, error, critical, off)"};
  }
  logger.set_level(parsed);
}

}  // namespace

Logger make_logger(std::string_view level, LogHandler handler, std::string_view format) {
  if (format != "text" && format != "json") {
    throw Error{"unknown log format \"" + printable(format) + "\" (known: text, json)"};
  }
  auto sink = std::make_shared<PrintableSink>(std::move(handler), format == "json");
  auto logger = std::make_shared<spdlog::logger>("", std::move(sink));
  set_log_level(*logger, level);
  return logger;
}

}  // namespace tickwire::detail
