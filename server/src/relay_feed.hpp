// A published room as a feed for spectators. They all share one state, and each tick is encoded
// once for each encoding. It outlasts the room, and goes on with the next run of the same name.
#pragma once

#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "feed.hpp"
#include "logging.hpp"
#include "relay_source.hpp"
#include "relayed_room.hpp"
#include "seat.hpp"
#include "tickwire/close_code.hpp"

namespace tickwire::detail {

struct RelayFeedOptions {
  std::string url;
  std::string room = relay_default_room;
  std::chrono::duration<double> delay{};
};

class RelayFeed final : public Feed {
 public:
  /// Throws OptionError. `executor` encodes snapshots, and wakes the feed's thread.
  RelayFeed(const RelayFeedOptions& options, Logger log, Executor executor);

  void admit(Session& session, const v1::Hello& hello) override;
  void handle(Session& session, const v1::ClientMessage& message) override;
  void release(Session& session) override;
  std::optional<double> pace() const override { return std::nullopt; }
  bool ready() override;
  void tick() override;
  bool ended() const override { return ended_; }
  void stop() override;
  std::optional<std::string> finish() override;

 private:
  using Clock = std::chrono::steady_clock;

  /// A spectator that has not been welcomed, since there is nothing to show it yet.
  struct Guest {
    std::optional<std::string> game;
    Clock::time_point deadline;
  };

  bool can_answer() const;
  void answer_guests();
  void welcome(Session& session, const Guest& guest);
  void show(RelayedRoom::Change change);
  void send_tick(Seat& seat, bool must_arrive);
  void close_spectators(CloseCode code, const std::string& reason);
  void close_with_ending(Session& session);
  const Sections& delta(Encoding encoding);

  std::string name_;
  Logger log_;
  Executor executor_;
  RelayedRoom room_;
  // Until then the state is older than a returning spectator's.
  bool caught_up_ = false;
  bool ended_ = false;
  std::map<Session*, Guest> guests_;
  std::map<Session*, Seat> spectators_;

  // Of the mirror's tick. The first two are made when a spectator needs them.
  std::array<std::optional<Sections>, 2> deltas_;
  std::optional<Sections> snapshot_;
  std::string events_;
  TickWriter writer_;
  std::string news_;
  RelaySource source_;
};

}  // namespace tickwire::detail
