#include "relay/relay_source.hpp"

#include <spdlog/logger.h>

#include <utility>

#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// A relay that falls behind leaves the rest in NATS.
constexpr std::size_t most_due_messages = 64;
constexpr std::chrono::milliseconds relay_retry_pause{250};
constexpr std::chrono::seconds retention_check_interval{1};
constexpr std::chrono::minutes retention_warning_interval{1};

}  // namespace

RelaySource::RelaySource(NatsUrl url, RoomSubjects subjects, Clock::duration delay, Logger log,
                         std::function<void()> wake)
    : url_(std::move(url)),
      subjects_(std::move(subjects)),
      delay_(delay),
      log_(std::move(log)),
      wake_(std::move(wake)),
      thread_([this] { run(); }) {}

RelaySource::~RelaySource() { stop(); }

void RelaySource::stop() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

bool RelaySource::stopping() const {
  const std::scoped_lock lock{mutex_};
  return stopping_;
}

bool RelaySource::empty() const {
  const std::scoped_lock lock{mutex_};
  return due_.empty();
}

std::optional<RelaySource::Delivery> RelaySource::take() {
  const std::scoped_lock lock{mutex_};
  if (due_.empty()) return std::nullopt;
  if (due_.size() == most_due_messages) changed_.notify_one();
  std::optional<Delivery> first = std::move(due_.front());
  due_.pop_front();
  return first;
}

void RelaySource::hand_over(Delivery delivery) {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return stopping_ || due_.size() < most_due_messages; });
  if (stopping_) return;
  due_.push_back(std::move(delivery));
  if (due_.size() > 1) return;
  lock.unlock();
  wake_();
}

void RelaySource::sleep_until(Clock::time_point time) {
  std::unique_lock lock{mutex_};
  changed_.wait_until(lock, time, [this] { return stopping_; });
}

void RelaySource::run() {
  while (!stopping()) {
    try {
      follow();
    } catch (const std::exception& error) {
      if (std::exchange(failure_, error.what()) != error.what()) {
        log_->warn("{}: {}; trying again", url_.name(), failure_);
      }
      sleep_until(Clock::now() + relay_retry_pause);
    }
  }
}

// The last keyframe that is due, or else the first.
std::uint64_t RelaySource::find_start(NatsClient& connection) {
  std::optional<std::uint64_t> start;
  bool more = connection.begin_reading({.subject = subjects_.key, .with_payloads = false});
  // The ones that were counted can expire before they are sent.
  const Clock::time_point deadline = Clock::now() + relay_keyframe_interval;
  while (more && !stopping() && Clock::now() < deadline) {
    const auto keyframe = connection.next();
    if (!keyframe) continue;
    const bool due = keyframe->stored_at + delay_ <= Clock::now();
    if (due || !start) start = keyframe->sequence;
    more = due && !keyframe->last;
  }
  return start.value_or(1);
}

// How long a limit of bytes lasts depends on all the rooms, and so can change at any time.
void RelaySource::check_retention(NatsClient& connection) {
  const Clock::time_point now = Clock::now();
  if (delay_ == Clock::duration() || now < next_retention_check_) return;
  next_retention_check_ = now + retention_check_interval;
  const NatsClient::StreamFigures stream = connection.look_at_stream();
  if (!stream.full_at_bytes || stream.span >= delay_) return;
  next_retention_check_ = now + retention_warning_interval;
  log_->warn(
      "{}: the stream's limit of {} MiB keeps only {:.1f} s, so ticks are lost before the delay of "
      "{:g} s is over; raise it with --publish-limit on the game's server",
      url_.name(), *stream.full_at_bytes >> 20U, std::chrono::duration<double>(stream.span).count(),
      std::chrono::duration<double>(delay_).count());
}

void RelaySource::follow() {
  const std::unique_ptr<NatsClient> connection = connect_nats(url_);
  const std::chrono::nanoseconds age = connection->look_at_stream().age;
  if (age.count() > 0 && age < delay_ + relay_keyframe_interval) {
    throw Error(
        fmt::format("the stream keeps messages for {:g} s, which is too short for the delay",
                    std::chrono::duration<double>(age).count()));
  }
  const std::uint64_t start = find_start(*connection);
  bool behind = connection->begin_reading({subjects_.both, start, true, delay_});
  const Clock::time_point begun = Clock::now();
  failure_.clear();
  log_->info("reading {} from {}", subjects_.both, url_.name());

  if (!behind) hand_over({});
  while (!stopping()) {
    check_retention(*connection);
    std::optional<NatsClient::Stored> stored = connection->next();
    if (!stored) continue;
    const Clock::time_point due = stored->stored_at + delay_;
    if (due >= begun && std::exchange(behind, false)) hand_over({});
    while (due > Clock::now() && !stopping()) {
      sleep_until(std::min(due, Clock::now() + retention_check_interval));
      check_retention(*connection);
    }
    hand_over({std::move(stored->payload), stored->stored_at});
    if (stored->last && std::exchange(behind, false)) hand_over({});
  }
}

}  // namespace tickwire::detail
