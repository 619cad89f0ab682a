// The half of a hosted room that is born, takes clients and ends.
#include "hosted_room.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <utility>

namespace tickwire::detail {
namespace {

boost::asio::any_io_executor executor_for_room(const RoomContext& context) {
  if (context.single_threaded) return context.io.get_executor();
  return boost::asio::make_strand(context.io);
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
  } catch (const std::exception& error) {
    end(error.what());
  }
}

Executor HostedRoom::feed_executor() {
  return [weak = weak_from_this(), &workers = context_.workers](std::function<void()> job) {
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
        room->flush();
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
    } catch (const std::exception& error) {
      context_.metrics.count_room_failure();
      context_.client_log.warn(*log_, std::string("the room could not start: ") + error.what());
    }
  });
}

void HostedRoom::begin() {
  checked_at_ = occupied_at_ = Clock::now();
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
  connections_.push_back(connection);
  monitor_.set_clients(++open_connections_);
  connection->set_owner(this);
  connection->session().enter(*feed_, log_, Clock::now());
  connection->resume();
  wake();
}

void HostedRoom::on_traffic(bool more) {
  backlog_ = backlog_ || more;
  if (phase_ == Phase::held) wake();
}

void HostedRoom::on_closed(Connection&) {
  monitor_.set_clients(--open_connections_);
  occupied_at_ = Clock::now();
  wake();
}

void HostedRoom::stop() { request(Request::stop); }

void HostedRoom::close() { request(Request::close); }

// Seen at once by a room that runs one tick after another, and posted for one that waits.
void HostedRoom::request(Request request) {
  Request none = Request::none;
  if (request == Request::stop) {
    request_ = request;
  } else {
    request_.compare_exchange_strong(none, request);
  }
  post([this] { turn(); });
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
  context_.on_ending();
  if (!feed_->ended()) request_ == Request::stop ? feed_->stop() : feed_->close();
  const ServerLimits& limits = context_.options.limits;
  drained_by_ = Clock::now() + std::max(limits.idle_time, limits.drain_time);
  flush();
}

void HostedRoom::check_drained() {
  const TimePoint now = Clock::now();
  if (request_ != Request::none) {
    drained_by_ = std::min(drained_by_, now + context_.options.limits.drain_time);
  }
  if (open_connections_ > 0 && now < drained_by_) {
    return run_at(turn_timer_, drained_by_, &HostedRoom::turn);
  }
  if (open_connections_ > 0) {
    log_->warn("{} of the clients did not close in time, and may have missed the end",
               open_connections_);
  }
  monitor_.note_figures(feed_->figures());
  for (const auto& connection : connections_) connection->close();
  end(feed_->finish());
}

void HostedRoom::end(const std::optional<std::string>& failure) {
  phase_ = Phase::closed;
  turn_timer_.cancel();
  check_timer_.cancel();
  for (const auto& connection : std::exchange(connections_, {})) connection->close();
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
