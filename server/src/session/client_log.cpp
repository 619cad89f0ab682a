#include "server/session/client_log.hpp"

#include <spdlog/logger.h>

#include <utility>

namespace tickwire::detail {

void ClientLog::write(spdlog::logger& log, Share& share, std::string_view line) {
  const auto level = &share == &warnings_ ? spdlog::level::warn : spdlog::level::info;
  if (!log.should_log(level)) return;
  std::unique_lock lock{mutex_};
  if (!share.rate.take(1, std::chrono::steady_clock::now())) {
    ++share.dropped;
    return;
  }
  const std::uint64_t dropped = std::exchange(share.dropped, 0);
  lock.unlock();
  if (dropped == 0) return log.log(level, "{}", line);
  log.log(level, "{} [{} lines about clients were left out before this one]", line, dropped);
}

}  // namespace tickwire::detail
