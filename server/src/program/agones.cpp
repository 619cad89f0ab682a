#include "program/agones.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <utility>

namespace tickwire::detail {
namespace {

// How soon a first client is noticed, and a call that has failed is repeated.
constexpr std::chrono::milliseconds agones_round{100};

}  // namespace

Agones::Agones(std::optional<std::uint16_t> port, const AgonesOptions& options,
               std::function<Activity()> activity, std::function<void()> stop_server, Logger log)
    : options_(options),
      activity_(std::move(activity)),
      stop_server_(std::move(stop_server)),
      log_(std::move(log)) {
  if (port) thread_ = std::thread(&Agones::run, this, AgonesSidecar(*port, log_));
}

Agones::~Agones() {
  stop();
  if (thread_.joinable()) thread_.join();
}

void Agones::ready() { advance(Stage::ready); }

void Agones::stop() { advance(Stage::stopped); }

void Agones::shutdown() {
  if (!thread_.joinable()) return;
  advance(Stage::over);
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return stage_ == Stage::stopped; });
}

void Agones::advance(Stage stage) {
  const std::scoped_lock lock{mutex_};
  stage_ = std::max(stage_, stage);
  changed_.notify_all();
}

void Agones::run(AgonesSidecar sidecar) {
  Clock::time_point next_report;
  std::unique_lock lock{mutex_};
  while (stage_ != Stage::stopped) {
    const Stage stage = stage_;
    lock.unlock();
    const Activity activity = activity_();
    if (stage == Stage::ready) follow_match(sidecar, activity);
    if (stage == Stage::over && sidecar.post("/shutdown")) {
      return log_->info("told Agones that the match is over; waiting for SIGTERM");
    }
    if (activity.ticking && Clock::now() >= next_report && sidecar.post("/health")) {
      next_report = Clock::now() + options_.interval;
    }
    lock.lock();
    changed_.wait_for(lock, std::min(options_.interval, agones_round),
                      [&] { return stage_ != stage; });
  }
}

void Agones::follow_match(AgonesSidecar& sidecar, const Activity& activity) {
  if (!allocated_ && (!told_ready_ || Clock::now() >= next_look_)) {
    next_look_ = Clock::now() + options_.interval;
    const std::optional<std::string> state = sidecar.state();
    // Without it, to say that the server is ready could undo an allocation.
    if (!state && !told_ready_) return;
    allocated_ = state == "Allocated";
    last_needed_ = Clock::now();
    if (allocated_) log_->info("Agones has allocated the server");
  }
  if (!allocated_ && !told_ready_) {
    told_ready_ = sidecar.post("/ready");
    if (!told_ready_) return;
    log_->info("told Agones that the server is ready");
  }
  if (!allocated_ && activity.entries > 0 && sidecar.post("/allocate")) {
    allocated_ = true;
    log_->info("told Agones that the server is allocated, since a client has come");
  }

  const bool had_visit = std::exchange(entries_, activity.entries) != activity.entries;
  if (!allocated_ || activity.busy || had_visit) last_needed_ = Clock::now();
  if (!allocated_ || options_.idle_time.count() == 0) return;
  if (Clock::now() - last_needed_ < options_.idle_time) return;
  log_->info("stopping, since the allocated server has had no client for {:g} s",
             std::chrono::duration<double>(std::exchange(options_.idle_time, {})).count());
  stop_server_();
}

}  // namespace tickwire::detail
