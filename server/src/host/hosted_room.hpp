// The life of one feed in a server: it ticks at its pace and serves its sockets in between. All of
// that runs on one strand, so on any thread of the pool but on one at a time.
#pragma once

#include <atomic>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "host/room_connections.hpp"
#include "host/room_monitor.hpp"
#include "host/server_threads.hpp"
#include "host/tick_schedule.hpp"
#include "replication/send/executor.hpp"

namespace tickwire::detail {

class HostedRoom;

/// What the rooms of one server share. Its functions are called from any thread.
struct RoomContext {
  ServerThreads& threads;
  Metrics& metrics;
  ClientLog& client_log;
  const ServerOptions& options;

  std::function<void()> after_tick;
  /// A room has begun to drain its clients. If there is an ending, those that are away need it.
  std::function<void(const std::string& name, std::shared_ptr<const RoomEnding>)> on_ending;
  /// A room has finished its files, and says what went wrong in its life.
  std::function<void(HostedRoom&, const std::optional<std::string>& failure)> on_closed;
  /// Takes a connection that no room has taken. Unless it is closed or refused, it is routed again.
  std::function<void(const std::shared_ptr<SessionConnection>&, std::optional<Refused>)> turn_back;
};

/// Its public functions are thread-safe.
class HostedRoom final : public ConnectionOwner, public std::enable_shared_from_this<HostedRoom> {
 public:
  using FeedMaker = std::function<std::shared_ptr<Feed>(const Logger&, Executor)>;

  /// Without an `idle_time` it never closes for lack of clients.
  HostedRoom(const RoomContext& context, std::string name, Logger log,
             std::optional<std::chrono::milliseconds> idle_time);

  const std::string& name() const { return name_; }
  RoomStatus status(bool with_times = false) const { return monitor_.status(with_times); }
  /// Null until it has started, and once it has closed.
  std::shared_ptr<Feed> feed() const;

  /// Makes the feed on this thread. If that throws, the room closes and this throws too.
  std::shared_ptr<Feed> start(const FeedMaker& make);
  /// Makes the feed on the pool, and logs a failure.
  void start_later(FeedMaker make);
  /// Takes a connection that has stopped at its hello.
  void take(const std::shared_ptr<SessionConnection>& connection);
  /// Ends it after the current tick: because the server stops, or this room alone.
  void stop();
  void close();

 private:
  using Clock = TickSchedule::Clock;
  enum class Phase { starting, running, held, draining, closed };
  enum class Request { none, close, stop };

  void on_traffic(bool more) override;
  void on_closed(Connection& connection) override;

  /// Each runs a step on the strand, unless the room has closed. An exception fails the room.
  void post(std::function<void()> step);
  void run_at(boost::asio::steady_timer& timer, TimePoint time, void (HostedRoom::*step)());
  void run_guarded(const std::function<void()>& step);
  Executor feed_executor();

  void begin();
  void give_up_starting(const Refused& why);
  void arrive(const std::shared_ptr<SessionConnection>& connection);
  void wake();
  void turn();
  void tick();
  void check_time();
  void set_phase(Phase phase);
  void begin_draining();
  void check_drained();
  void end(const std::optional<std::string>& failure);

  const RoomContext& context_;
  std::string name_;
  Logger log_;
  std::optional<std::chrono::milliseconds> idle_time_;
  boost::asio::any_io_executor executor_;
  RoomMonitor monitor_;
  // It is set before the room begins, so the strand reads it without the lock.
  mutable std::mutex feed_mutex_;
  std::shared_ptr<Feed> feed_;

  Phase phase_ = Phase::starting;
  std::optional<Refused> never_started_;
  std::atomic<Request> request_ = Request::none;
  TickSchedule schedule_;
  boost::asio::steady_timer turn_timer_{executor_};
  boost::asio::steady_timer check_timer_{executor_};
  bool wake_is_posted_ = false;
  TimePoint figures_at_;
  TimePoint drained_by_;

  std::vector<std::shared_ptr<SessionConnection>> waiting_;
  RoomConnections connections_;
};

}  // namespace tickwire::detail
