#include "tick_loop.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <utility>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds time_limit_check_interval{250};
constexpr std::chrono::seconds overload_report_interval{10};
constexpr std::chrono::nanoseconds shortest_reading_time = std::chrono::milliseconds{2};
constexpr std::chrono::microseconds shortest_held_wait{200};

}  // namespace

TickLoop::TickLoop(const ServerOptions& options, Logger log, Page game_page)
    : log_(std::move(log)), limits_(options.limits), network_(options, game_page, status_, log_) {}

void TickLoop::stop() {
  stopping_ = true;
  network_.wake();
}

void TickLoop::run(Feed& feed, const std::function<void()>& after_tick) {
  if (started_.exchange(true)) throw Error("this server has already run; make a new one");
  try {
    network_.open(feed);
    tick_until_end(feed, after_tick);
    status_.phase = ServerStatus::Phase::stopping;
    if (!feed.ended()) feed.stop();
    drain();
  } catch (...) {
    network_.close();
    throw;
  }
  network_.close();
  if (const auto failure = feed.finish()) throw Error(*failure);
}

void TickLoop::tick_until_end(Feed& feed, const std::function<void()>& after_tick) {
  while (wait_for_turn(feed)) {
    const TimePoint begin = Clock::now();
    report_overload(pacer_.begin_tick(begin), begin);
    feed.tick();
    network_.flush();
    last_tick_took_ = Clock::now() - begin;
    status_.count_tick(last_tick_took_);
    if (after_tick) after_tick();
  }
}

// Returns false if there will be no further tick.
bool TickLoop::wait_for_turn(Feed& feed) {
  const auto goes_on = [&] { return !stopping_ && !feed.ended(); };
  while (goes_on()) {
    const TimePoint now = Clock::now();
    status_.tick_rate = feed.pace();
    pacer_.set_rate(status_.tick_rate, now);
    if (now >= pacer_.due()) break;
    wait_until(pacer_.due());
  }
  serve_arrivals();
  if (!goes_on() || feed.ready()) return goes_on();

  // Messages and drained sockets end a wait at once. A disk that has caught up gives no sign, so
  // the feed is also asked again, ever more rarely.
  status_.phase = ServerStatus::Phase::held;
  const TimePoint held_since = Clock::now();
  for (network_.flush(); goes_on() && !feed.ready(); network_.flush()) {
    const TimePoint now = Clock::now();
    wait_until(now + shortest_held_wait + (now - held_since) / 4);
    serve_arrivals();
  }
  status_.phase = ServerStatus::Phase::running;
  pacer_.restart(Clock::now());
  return goes_on();
}

void TickLoop::report_overload(Clock::duration lost, TimePoint now) {
  unreported_loss_ += lost;
  if (lost == Clock::duration::zero() || now < next_report_) return;
  next_report_ = now + overload_report_interval;
  log_->warn("the room is overloaded and has slowed down by {:.2f} s; the last tick took {:.1f} ms",
             std::chrono::duration<double>(std::exchange(unreported_loss_, {})).count(),
             std::chrono::duration<double, std::milli>(last_tick_took_).count());
}

// After a room's own end, clients that still read get longer than when someone wants it gone.
void TickLoop::drain() {
  network_.stop_accepting();
  network_.flush();
  TimePoint deadline = Clock::now() + std::max(limits_.idle_time, limits_.drain_time);
  while (status_.clients > 0) {
    const TimePoint now = Clock::now();
    if (stopping_) deadline = std::min(deadline, now + limits_.drain_time);
    if (now >= deadline) {
      log_->warn("{} of the clients did not close in time, and may have missed the end",
                 status_.clients);
      return;
    }
    wait_until(deadline);
  }
}

void TickLoop::wait_until(TimePoint deadline) {
  if (Clock::now() >= next_check_) return serve_arrivals();
  network_.wait_until(std::min(deadline, next_check_));
}

// Sockets get as much time as a tick does, so neither a flood nor an overload starves the other.
// Time limits come after reading, or a long tick would pass for silence from the clients.
void TickLoop::serve_arrivals() {
  network_.poll(Clock::now() + std::max<Clock::duration>(shortest_reading_time, last_tick_took_));
  const TimePoint now = Clock::now();
  if (now < next_check_) return;
  next_check_ = now + time_limit_check_interval;
  network_.check_time(now);
}

}  // namespace tickwire::detail
