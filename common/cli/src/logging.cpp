#include "logging.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <mutex>
#include <string>
#include <tickwire/error.hpp>
#include <utility>

#include "printable.hpp"

namespace tickwire::detail {
namespace {

class PrintableSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit PrintableSink(LogHandler handler) : handler_(std::move(handler)) {
    stderr_.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$: %v");
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string text = printable({message.payload.data(), message.payload.size()});
    if (handler_) {
      const auto level = spdlog::level::to_string_view(message.level);
      handler_({level.data(), level.size()}, text);
      return;
    }
    spdlog::details::log_msg escaped = message;
    escaped.payload = text;
    stderr_.log(escaped);
  }

  void flush_() override { stderr_.flush(); }

  LogHandler handler_;
  spdlog::sinks::stderr_color_sink_mt stderr_;
};

}  // namespace

Logger make_logger(std::string_view level, LogHandler handler) {
  auto sink = std::make_shared<PrintableSink>(std::move(handler));
  auto logger = std::make_shared<spdlog::logger>("tickwire", std::move(sink));
  set_log_level(*logger, level);
  return logger;
}

void set_log_level(spdlog::logger& logger, std::string_view level) {
  // spdlog takes every name that it does not know for "off".
  const auto parsed = spdlog::level::from_str(std::string{level});
  if (parsed == spdlog::level::off && level != "off") {
    throw Error{"unknown log level \"" + printable(level) +
                "\" (known: trace, debug, info, warning, error, critical, off)"};
  }
  logger.set_level(parsed);
}

}  // namespace tickwire::detail
