#include "program/process_signals.hpp"

#include <spdlog/logger.h>

#include <cstdlib>
#include <utility>

namespace tickwire::detail {

ProcessSignals::ProcessSignals(Logger log, std::function<void()> stop, std::function<void()> reload)
    : log_(std::move(log)), stop_(std::move(stop)), reload_(std::move(reload)) {
  // Under `nohup` it must not stop the server.
  if (reload_ || std::signal(SIGHUP, SIG_IGN) != SIG_IGN) signals_.add(SIGHUP);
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
  if (number == SIGHUP && reload_) {
    reload();
  } else if (!first_signal_) {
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
    // The first process of a container does not die of a signal that it has no handler for.
    std::_Exit(128 + number);
  }
}

void ProcessSignals::reload() try { reload_(); } catch (const std::exception& error) {
  log_->error("{}", error.what());
}

}  // namespace tickwire::detail
