#pragma once

#include <deque>
#include <exception>
#include <functional>

#include "client/session/client_session.hpp"
#include "virtual_transport.hpp"

namespace tickwire::detail {

/// A room on virtual time, and the clients that it polls. They need not have the game's types.
class VirtualRoom {
 public:
  struct Guest {
    VirtualTransport* transport;
    /// Null for one that has gone, while what it last sent is on its way.
    ClientSession* session;
    std::function<void()> poll;
  };

  /// Starts the room, or throws.
  VirtualRoom(Simulation simulation, RoomOptions options);
  VirtualRoom(const VirtualRoom&) = delete;
  VirtualRoom& operator=(const VirtualRoom&) = delete;

  const Simulation& simulation() const { return simulation_; }
  VirtualServer& server() { return server_; }
  std::deque<Guest>& guests() { return guests_; }

  /// Delivers what has arrived, and polls the guests. Throws what the first of those threw.
  void exchange(const VirtualTransport* unpolled = nullptr);
  /// Ticks until the guest's first tick has come. Throws if it is refused.
  void wait_until_in(const ClientSession& guest);

  /// These are as in Harness.
  void tick() { step(true); }
  void settle();
  void stop();
  void crash();
  /// Finishes its files if it still runs, without a word to the guests.
  void abandon() const;
  void start();

 private:
  std::exception_ptr try_exchange(const VirtualTransport* unpolled);
  void step(bool may_tick, const VirtualTransport* unpolled = nullptr);
  void finish() const;

  Simulation simulation_;
  RoomOptions options_;
  VirtualServer server_;
  // A guest stays where it is while its hook adds another.
  std::deque<Guest> guests_;
};

}  // namespace tickwire::detail
