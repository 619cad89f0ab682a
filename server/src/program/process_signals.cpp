#include "program/process_signals.hpp"

#include <spdlog/logger.h>

#include <utility>

namespace tickwire::detail {

ProcessSignals::ProcessSignals(Logger log, std::function<void()> stop)
    : log_(std::move(log)), stop_(std::move(stop)) {
  // Under `nohup` it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) signals_.add(SIGHUP);
  wait();
}

ProcessSignals::~ProcessSignals() {
  thread_.stop();
  thread_.join();
}

void ProcessSignals::wait() {
  signals_.async_wait([this](boost::system::error_code error, int number) {
    if (error) return;
    handle(number);
    wait();
  });
}

void ProcessSignals::handle(int number) {
  if (!first_signal_) {
    first_signal_ = Clock::now();
    log_->info("stopping on {}", number == SIGINT   ? "SIGINT"
                                 : number == SIGHUP ? "SIGHUP"
                                                    : "SIGTERM");
    stop_();
  } else if (Clock::now() - *first_signal_ < patience) {
    log_->info("still stopping; after {} s, another signal ends the server at once",
               patience.count());
  } else {
    signals_.clear();
    std::raise(number);
  }
}

}  // namespace tickwire::detail
