// A whole server, behind a header that is free of Asio: its threads, its entrance and its rooms.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "address.hpp"
#include "feed.hpp"
#include "logging.hpp"
#include "tick_writer.hpp"
#include "tickwire/server_options.hpp"
#include "tickwire/simulation.hpp"

namespace tickwire::detail {

/// Makes the feed of a room, on any thread. The executor is for the feed's long jobs.
using RoomMaker = std::function<std::shared_ptr<Feed>(const RoomOptions&, const Logger&, Executor)>;

/// The maker of live rooms. Each keeps the simulation alive, and they share their links to NATS.
RoomMaker live_rooms(std::shared_ptr<const Simulation> simulation, const Logger& log);

/// Thread-safe.
class Host {
 public:
  /// Opens the ports, or throws. Rooms come afterwards, so that a port in use touches no file. A
  /// server that only passes a stream on has no `simulation`.
  Host(const ServerOptions& options, const Logger& log, RoomMaker make_room,
       const Simulation* simulation = nullptr);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// With the real port. Nothing if it does not listen.
  const std::optional<Address>& address() const;
  const std::optional<Address>& http_address() const;
  /// Empty if HTTP is off.
  std::string http_url() const;

  /// Starts a room on this thread, or throws. A server of one room needs it once, before `run`.
  std::shared_ptr<Feed> open(const RoomOptions& options);
  /// Null if no such room is running.
  std::shared_ptr<Feed> find(std::string_view name) const;
  bool close(std::string_view name);
  std::vector<std::string> room_names() const;

  /// Serves until the one room has ended or `stop` is called, drains the clients and finishes the
  /// feeds. Throws what the one room reports, or any room as the server stops.
  void run(std::function<void()> after_tick = {});
  void stop();
  /// False if it has rooms and they all have stalled. One that is held has not.
  bool ticking() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire::detail
