#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>

#include "cli/logging.hpp"
#include "server/admission/rate_limit.hpp"

namespace tickwire::detail {

/// Writes the lines that a client can cause. Past a rate it only counts them, so that no client can
/// fill a disk through the log. Thread-safe.
class ClientLog {
 public:
  void inform(spdlog::logger& log, std::string_view line) { write(log, information_, line); }
  void warn(spdlog::logger& log, std::string_view line) { write(log, warnings_, line); }

 private:
  struct Share {
    RateLimit rate{50, 2000};
    std::uint64_t dropped = 0;
  };

  void write(spdlog::logger& log, Share& share, std::string_view line);

  std::mutex mutex_;
  Share information_;
  Share warnings_;
};

}  // namespace tickwire::detail
