#include "host/room_monitor.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <utility>

namespace tickwire::detail {
namespace {

constexpr std::size_t most_tick_times = 600;
constexpr std::chrono::seconds overload_report_interval{10};

}  // namespace

RoomMonitor::RoomMonitor(std::string name, Duration stall_time, Metrics& metrics, Logger log)
    : stall_time_(stall_time),
      metrics_(metrics),
      log_(std::move(log)),
      status_{.name = std::move(name)} {}

void RoomMonitor::set_phase(RoomStatus::Phase phase, std::optional<double> tick_rate) {
  const std::scoped_lock lock{mutex_};
  status_.phase = phase;
  status_.tick_rate = tick_rate;
}

void RoomMonitor::set_clients(std::size_t clients) {
  const std::scoped_lock lock{mutex_};
  status_.clients = clients;
}

void RoomMonitor::note_tick(TimePoint begin, TimePoint end, Duration lost) {
  metrics_.count_tick(end - begin, lost);
  {
    const std::scoped_lock lock{mutex_};
    alive_at_ = end;
    ++status_.ticks;
    if (tick_times_.size() == most_tick_times) tick_times_.pop_front();
    tick_times_.push_back(end - begin);
  }
  busy_ += end - begin;
  ++fresh_ticks_;
  unreported_loss_ += lost;
  if (lost == Duration::zero() || end < next_report_) return;
  next_report_ = end + overload_report_interval;
  log_->warn("the room is overloaded and has slowed down by {:.2f} s; the last tick took {:.1f} ms",
             std::chrono::duration<double>(std::exchange(unreported_loss_, {})).count(),
             std::chrono::duration<double, std::milli>(end - begin).count());
}

void RoomMonitor::note_life(TimePoint now) {
  const std::scoped_lock lock{mutex_};
  alive_at_ = now;
}

void RoomMonitor::note_figures(FeedFigures figures, TimePoint now) {
  metrics_.count_growth(figures_, figures);
  FeedFigures before = std::exchange(figures_, std::move(figures));
  const Seconds passed = now - std::exchange(figures_at_, now);
  const Seconds busy = std::exchange(busy_, {});
  const auto ticks = static_cast<double>(std::exchange(fresh_ticks_, 0));
  const std::scoped_lock lock{mutex_};
  if (ticks > 0) {
    system_times_.clear();
    for (const auto& [name, seconds] : figures_.system_seconds) {
      system_times_[name] = Seconds(std::max(0.0, seconds - before.system_seconds[name]) / ticks);
    }
  }
  status_.load = passed.count() > 0 ? std::min(busy / passed, 1.0) : 0;
  status_.entities = figures_.entities;
  status_.players = figures_.players;
  status_.save = figures_.save;
  status_.recording = figures_.recording;
}

void RoomMonitor::note_links(std::vector<LinkFigures> links) {
  for (const LinkFigures& link : links) metrics_.count_lag(link.lag);
  std::ranges::sort(links, {}, &LinkFigures::lag);
  const auto thinned =
      std::ranges::count_if(links, [](const auto& link) { return link.stride > 1; });
  const std::scoped_lock lock{mutex_};
  status_.thinned_clients = static_cast<std::size_t>(thinned);
  status_.usual_lag = links.empty() ? Seconds() : links[links.size() / 2].lag;
  status_.worst_lag = links.empty() ? Seconds() : links.back().lag;
}

RoomStatus RoomMonitor::status(bool with_times) const {
  const std::scoped_lock lock{mutex_};
  RoomStatus status = status_;
  status.stalled = std::chrono::steady_clock::now() - alive_at_ > stall_time_;
  if (!with_times) return status;
  status.tick_times.assign(tick_times_.begin(), tick_times_.end());
  status.system_times = system_times_;
  return status;
}

}  // namespace tickwire::detail
