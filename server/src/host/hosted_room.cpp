#include "host/hosted_room.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <utility>

#include "ecs/threads/workers.hpp"
#include "live/room_ending.hpp"
#include "tickwire/detail/thrown_text.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds room_check_interval{250};
constexpr std::chrono::seconds figures_interval{1};

boost::asio::any_io_executor executor_for_room(const RoomContext& context) {
  if (context.threads.rooms_share_one()) return context.threads.rooms().get_executor();
  return boost::asio::make_strand(context.threads.rooms());
}

}  // namespace

HostedRoom::HostedRoom(const RoomContext& context, std::string name, Logger log,
                       std::optional<std::chrono::milliseconds> idle_time)
    : context_(context),
      name_(std::move(name)),
      log_(std::move(log)),
      idle_time_(idle_time),
      executor_(executor_for_room(context)),
      monitor_(name_, context.options.stall_time, context.metrics, log_) {}

std::shared_ptr<Feed> HostedRoom::feed() const {
  const std::scoped_lock lock{feed_mutex_};
  return feed_;
}

void HostedRoom::post(std::function<void()> step) {
  boost::asio::post(executor_, [self = shared_from_this(), posted = std::move(step)] {
    self->run_guarded(posted);
  });
}

void HostedRoom::run_at(boost::asio::steady_timer& timer, TimePoint time,
                        void (HostedRoom::*step)()) {
  timer.expires_at(time);
  timer.async_wait([self = shared_from_this(), step](boost::system::error_code error) {
    if (!error) self->run_guarded([&self, &step] { (*self.*step)(); });
  });
}

void HostedRoom::run_guarded(const std::function<void()>& step) {
  if (phase_ == Phase::closed) return;
  try {
    step();
  } catch (...) {
    end(thrown_text());
  }
}

Executor HostedRoom::feed_executor() {
  return
      [weak = weak_from_this(), &workers = context_.threads.workers()](std::function<void()> job) {
        boost::asio::post(workers, [weak, work = std::move(job)] {
          std::exception_ptr failure;
          try {
            work();
          } catch (...) {
            failure = std::current_exception();
          }
          const auto self = weak.lock();
          if (!self) return;
          self->post([room = self.get(), failure] {
            if (failure) std::rethrow_exception(failure);
            room->connections_.flush();
            room->wake();
          });
        });
      };
}

std::shared_ptr<Feed> HostedRoom::start(const FeedMaker& make) {
  std::shared_ptr<Feed> feed;
  try {
    feed = make(log_, feed_executor());
  } catch (const GameIsOver&) {
    give_up_starting({Refusal::room_finished, "the game in that room is over"});
    throw;
  } catch (...) {
    // The cause is for the log, since it can name the server's files.
    give_up_starting({Refusal::room, "the server could not open that room"});
    throw;
  }
  {
    const std::scoped_lock lock{feed_mutex_};
    feed_ = feed;
  }
  post([this] { begin(); });
  return feed;
}

void HostedRoom::start_later(FeedMaker make) {
  post([this, maker = std::move(make)] {
    try {
      start(maker);
    } catch (...) {
      context_.metrics.count_room_failure();
      context_.client_log.warn(*log_, "the room could not start: " + thrown_text());
    }
  });
}

void HostedRoom::begin() {
  connections_.begin(Clock::now());
  set_phase(Phase::running);
  for (const auto& connection : std::exchange(waiting_, {})) arrive(connection);
  check_time();
  turn();
}

void HostedRoom::give_up_starting(const Refused& why) {
  post([this, why] {
    phase_ = Phase::closed;
    never_started_ = why;
    for (const auto& connection : std::exchange(waiting_, {})) arrive(connection);
  });
  context_.on_closed(*this, std::nullopt);
}

void HostedRoom::take(const std::shared_ptr<SessionConnection>& connection) {
  connection->move_to(executor_);
  if (connection->closed()) return;
  boost::asio::post(executor_, [self = shared_from_this(), connection] {
    if (self->phase_ == Phase::closed) return self->arrive(connection);
    self->run_guarded([&] { self->arrive(connection); });
  });
}

void HostedRoom::arrive(const std::shared_ptr<SessionConnection>& connection) {
  if (phase_ == Phase::starting) return waiting_.push_back(connection);
  if (phase_ == Phase::closed) return context_.turn_back(connection, never_started_);
  connections_.add(connection);
  monitor_.set_clients(connections_.open());
  connection->set_owner(this);
  connection->session().enter(*feed_, log_, Clock::now());
  connection->resume();
  wake();
}

void HostedRoom::on_traffic(bool more) {
  if (more) schedule_.note_socket_backlog();
  if (phase_ == Phase::held) wake();
}

void HostedRoom::on_closed(Connection&) {
  connections_.note_closed(Clock::now());
  monitor_.set_clients(connections_.open());
  wake();
}

// A request is seen at once by a room that runs one tick after another, and posted for one that
// waits.
void HostedRoom::stop() {
  request_ = Request::stop;
  post([this] { turn(); });
}

void HostedRoom::close() {
  Request none = Request::none;
  request_.compare_exchange_strong(none, Request::close);
  post([this] { turn(); });
}

// A room that is running has its next turn set already.
void HostedRoom::wake() {
  if (phase_ != Phase::held && phase_ != Phase::draining) return;
  if (std::exchange(wake_is_posted_, true)) return;
  post([this] {
    wake_is_posted_ = false;
    turn();
  });
}

void HostedRoom::turn() {
  if (phase_ == Phase::starting || phase_ == Phase::closed) return;
  const TimePoint begun = Clock::now();
  for (TimePoint now = begun; phase_ != Phase::draining; now = Clock::now()) {
    if (request_ != Request::none || feed_->ended()) {
      begin_draining();
      break;
    }
    schedule_.set_pace(feed_->pace(), now);
    if (const auto later = schedule_.wait_until(begun, now)) {
      return run_at(turn_timer_, *later, &HostedRoom::turn);
    }
    const Phase next = feed_->ready() ? Phase::running : Phase::held;
    if (next != phase_) set_phase(next);
    if (next == Phase::held) return run_at(turn_timer_, schedule_.hold(now), &HostedRoom::turn);
    tick();
  }
  check_drained();
}

void HostedRoom::tick() {
  const TimePoint begin = Clock::now();
  const Clock::duration lost = schedule_.begin_tick(begin);
  const Workers::Busy busy;
  feed_->tick(begin);
  connections_.flush_through(context_.threads.senders());
  const TimePoint end = Clock::now();
  schedule_.end_tick(begin, end);
  monitor_.note_tick(begin, end, lost);
  if (context_.after_tick) context_.after_tick();
}

void HostedRoom::check_time() {
  const TimePoint now = Clock::now();
  run_at(check_timer_, now + room_check_interval, &HostedRoom::check_time);
  monitor_.note_life(now);
  const TimePoint then = connections_.check_time(now);
  if (now >= figures_at_) {
    figures_at_ = now + figures_interval;
    monitor_.note_figures(feed_->figures(), now);
    monitor_.note_links(connections_.links(now));
  }
  if (!idle_time_ || connections_.open() > 0 || phase_ == Phase::draining) return;
  if (then - connections_.last_occupied() <= *idle_time_) return;
  log_->info("closing, since it has no clients");
  // In one step, so that a client who comes meanwhile opens the room again.
  begin_draining();
  check_drained();
}

void HostedRoom::set_phase(Phase phase) {
  phase_ = phase;
  using Shown = RoomStatus::Phase;
  monitor_.set_phase(phase == Phase::running ? Shown::running
                     : phase == Phase::held  ? Shown::held
                                             : Shown::stopping,
                     feed_->pace());
}

// After a room's own end, clients that still read get longer than when someone wants it gone.
void HostedRoom::begin_draining() {
  set_phase(Phase::draining);
  const bool idle = !feed_->ended() && request_ == Request::none;
  if (!feed_->ended()) request_ == Request::stop ? feed_->stop() : feed_->close();
  const std::shared_ptr<const RoomEnding> ending = feed_->ending();
  // A room that has merely been put away goes on when one of its players returns.
  context_.on_ending(name_, ending && !(idle && ending->saved) ? ending : nullptr);
  const ServerLimits& limits = context_.options.limits;
  drained_by_ = Clock::now() + std::max(limits.idle_time, limits.drain_time);
  connections_.flush();
}

void HostedRoom::check_drained() {
  const TimePoint now = Clock::now();
  if (request_ != Request::none) {
    drained_by_ = std::min(drained_by_, now + context_.options.limits.drain_time);
  }
  if (connections_.open() > 0 && now < drained_by_) {
    return run_at(turn_timer_, drained_by_, &HostedRoom::turn);
  }
  if (connections_.open() > 0) {
    log_->warn("{} of the clients did not close in time, and may have missed the end",
               connections_.open());
  }
  connections_.close();
  const std::optional<std::string> failure = feed_->finish();
  monitor_.note_figures(feed_->figures(), now);
  end(failure);
}

void HostedRoom::end(const std::optional<std::string>& failure) {
  phase_ = Phase::closed;
  turn_timer_.cancel();
  check_timer_.cancel();
  connections_.close();
  if (failure) context_.metrics.count_room_failure();
  std::shared_ptr<Feed> feed;
  {
    const std::scoped_lock lock{feed_mutex_};
    feed.swap(feed_);
  }
  // First, so that it has let go of its files before a room of the same name can open.
  feed.reset();
  context_.on_closed(*this, failure);
}

}  // namespace tickwire::detail
