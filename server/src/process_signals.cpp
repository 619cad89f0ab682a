#include "process_signals.hpp"

#include <spdlog/logger.h>

#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>
#include <chrono>
#include <csignal>
#include <optional>
#include <utility>

namespace tickwire::detail {

class ProcessSignals::Watcher {
 public:
  Watcher(Logger log, std::function<void()> stop) : log_(std::move(log)), stop_(std::move(stop)) {
    wait();
  }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() {
    thread_.stop();
    thread_.join();
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Wrappers and impatient people repeat a signal, which must not cost the last save.
  static constexpr std::chrono::seconds patience{10};

  void wait() {
    signals_.async_wait([this](boost::system::error_code error, int number) {
      if (error) return;
      handle(number);
      wait();
    });
  }

  void handle(int number) {
    if (!first_signal_) {
      first_signal_ = Clock::now();
      log_->info("stopping on {}", number == SIGINT ? "SIGINT" : "SIGTERM");
      stop_();
    } else if (Clock::now() - *first_signal_ < patience) {
      log_->info("still stopping; after {} s, another signal ends the server at once",
                 patience.count());
    } else {
      signals_.clear();
      std::raise(number);
    }
  }

  Logger log_;
  std::function<void()> stop_;
  std::optional<Clock::time_point> first_signal_;
  boost::asio::thread_pool thread_{1};
  boost::asio::signal_set signals_{thread_, SIGINT, SIGTERM};
};

ProcessSignals::ProcessSignals(Logger log, std::function<void()> stop)
    : watcher_(std::make_unique<Watcher>(std::move(log), std::move(stop))) {}

ProcessSignals::~ProcessSignals() = default;

}  // namespace tickwire::detail
