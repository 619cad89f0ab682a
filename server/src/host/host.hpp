// A whole server: its threads, its listener and its rooms, from its start to its end.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "host/host_status.hpp"
#include "host/room_router.hpp"
#include "tickwire/simulation.hpp"
#include "transport/listener.hpp"

namespace tickwire::detail {

/// The maker of live rooms. Each keeps the simulation alive, and they share their connections to
/// NATS.
RoomMaker live_rooms(std::shared_ptr<const Simulation> simulation, const Logger& log);

/// Thread-safe.
class Host {
 public:
  /// Opens the ports, or throws. Rooms come afterwards, so that a port in use touches no file. A
  /// server that only passes a stream on has no `simulation`.
  Host(ServerOptions options, Logger log, RoomMaker make_room,
       const Simulation* simulation = nullptr);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Only its addresses are for other threads.
  const Listener& listener() const { return listener_; }
  /// A server of one room needs that opened once, before `run`.
  RoomRouter& router() { return router_; }
  const RoomDirectory& rooms() const { return directory_; }
  const HostStatus& status() const { return status_; }
  const SessionCounters& counters() { return admission_.counters(); }

  /// Serves until the one room has ended or `stop` is called, drains the clients and finishes the
  /// feeds. Throws what the one room reports, or any room as the server stops. `on_serving` runs
  /// once all threads are there.
  void run(std::function<void()> after_tick = {}, const std::function<void()>& on_serving = {});
  void stop();

  /// Whether it has read a certificate or a key from a file.
  bool can_reload() const;
  /// Reads those again. Throws if one is faulty, after it has taken the other.
  void reload();

 private:
  bool many() const { return options_.rooms.limit > 0; }
  std::vector<std::string> key_files() const;
  void stop_accepting();
  void note_ending(const std::string& name, std::shared_ptr<const RoomEnding> ending);
  void note_closed(HostedRoom& room, const std::optional<std::string>& problem);
  void end_if_done();
  void await_absent_players(bool first);
  void fail(std::exception_ptr thrown);

  const ServerOptions options_;
  Logger log_;
  RoomMaker make_room_;
  AdmissionControl admission_;
  ConnectionLimiter limiter_{options_.limits};
  Metrics metrics_;
  std::atomic<bool> started_ = false;
  std::mutex reload_mutex_;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;

  ServerThreads threads_{options_};
  RoomContext context_;
  RoomDirectory directory_{context_, log_};
  EndedRooms ended_;
  RoomRouter router_;
  HostStatus status_{context_, directory_, admission_.counters(), limiter_};
  Listener listener_;
  // Only for the listener's thread.
  boost::asio::steady_timer absent_timer_{threads_.listener()};
};

}  // namespace tickwire::detail
