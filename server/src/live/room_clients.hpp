#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <vector>

#include "inspection/inquiries.hpp"
#include "live/game_replication.hpp"
#include "live/room_ending.hpp"
#include "live/seats.hpp"
#include "server/session/session.hpp"
#include "tickwire/room_options.hpp"

namespace tickwire::detail {

/// The sessions of a live room. It knows whose view each one gets, and sends it that.
class RoomClients {
 public:
  struct Client {
    /// Null for a spectator.
    Seat* seat;
    /// The player whose view it gets. A spectator of the whole room has none.
    PlayerId eyes;

    bool sees_all() const { return eyes == PlayerId{}; }
  };

  RoomClients(const RoomOptions& options, Game& game, GameReplication& replication, Seats& seats)
      : options_(options), game_(game), replication_(replication), seats_(seats) {}

  void add(Session& session, const Client& client) { clients_[&session] = client; }
  void remove(Session& session) { clients_.erase(&session); }
  std::size_t size() const { return clients_.size(); }
  Seat* seat_of(Session& session) const { return clients_.at(&session).seat; }
  /// False if the player that it would see as is not in the room.
  bool has_view(const Client& client) const { return view_of(client) != nullptr; }
  std::vector<Attendees::Client> list() const;

  /// The room then waits for a slow client, and never skips or thins it.
  bool skips_nobody() const { return options_.fast || options_.lockstep; }
  /// What the room must wait for from a client, or null.
  const char* hold() const;
  /// Adds the formats that they read. Returns whether any of them sees the whole room.
  bool add_to(Demand& demand) const;

  /// Sends the present tick to a spectator that has just been welcomed.
  void greet(Session& session, const Client& client);
  /// These two send thinned clients the ticks that they are still due: all of them, or those whose
  /// player has left in this step. Call them while the groups still have the tick before.
  void flush_all();
  void flush_leaving();
  void send_tick(TimePoint now);
  /// Closes the spectators who saw as a player that has left in this step.
  void dismiss_stranded();
  /// Sends each its last state, unless the room has failed, and closes it.
  void end(const RoomEnding& ending);

 private:
  struct Receiver {
    TickSender* sender;
    Seat* seat;
    const GameReplication::View* view;
  };

  TickSender::Delivery delivery() const;
  const GameReplication::View* view_of(const Client& client) const;
  std::vector<Session*> stranded() const;
  void flush(Session& session);

  const RoomOptions& options_;
  Game& game_;
  GameReplication& replication_;
  Seats& seats_;
  boost::unordered_flat_map<Session*, Client> clients_;
  // Those of them who get this tick.
  std::vector<Receiver> receivers_;
  TickWriter writer_;
};

}  // namespace tickwire::detail
