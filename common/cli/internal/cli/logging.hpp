// Whoever logs holds a logger and hands it to its parts. None is put in spdlog's global registry,
// so two servers in one process, and a game that uses spdlog itself, leave each other alone.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace spdlog {
class logger;
}

namespace tickwire::detail {

/// Thread-safe. Every message passes through `printable`, so users' text can be logged as it is.
using Logger = std::shared_ptr<spdlog::logger>;

/// Gets a level's name and a message, from any thread but from one at a time.
using LogHandler = std::function<void(std::string_view level, std::string_view message)>;

/// A logger that writes to `handler`, or without one to stderr. `level` is trace, debug, info,
/// warning (or warn), error, critical or off, and `format` is text or json. Others throw. A clone
/// that has a name writes the lines of the room of that name.
Logger make_logger(std::string_view level = "info", LogHandler handler = {},
                   std::string_view format = "text");

}  // namespace tickwire::detail
