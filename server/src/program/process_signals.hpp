#pragma once

#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>
#include <chrono>
#include <csignal>
#include <functional>
#include <optional>

#include "cli/logging.hpp"

namespace tickwire::detail {

/// While it lives, SIGINT, SIGTERM and SIGHUP call `stop`, on a thread of its own. If that has not
/// ended the process after a while, as when a system never returns, a further signal does.
/// If there is a `reload`, SIGHUP calls that instead, and what it throws is logged.
class ProcessSignals {
 public:
  ProcessSignals(Logger log, std::function<void()> stop, std::function<void()> reload);
  ProcessSignals(const ProcessSignals&) = delete;
  ProcessSignals& operator=(const ProcessSignals&) = delete;
  ~ProcessSignals();

 private:
  using Clock = std::chrono::steady_clock;

  // Wrappers and impatient people repeat a signal, which must not cost the last save.
  static constexpr std::chrono::seconds patience{10};

  void wait();
  void handle(int number);
  void reload();

  Logger log_;
  std::function<void()> stop_;
  std::function<void()> reload_;
  std::optional<Clock::time_point> first_signal_;
  boost::asio::thread_pool thread_{1};
  boost::asio::signal_set signals_{thread_, SIGINT, SIGTERM};
};

}  // namespace tickwire::detail
