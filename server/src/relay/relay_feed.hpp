// A published room as a feed for spectators. They all share one state, and each tick is encoded
// once for each format. It outlasts the room, and goes on with the next run of the same name.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "cli/logging.hpp"
#include "relay/relay_source.hpp"
#include "relay/relayed_room.hpp"
#include "server/session/feed.hpp"
#include "session/mirrored_tick.hpp"
#include "tickwire/close_code.hpp"

namespace tickwire::detail {

struct RelayFeedOptions {
  std::string url;
  std::string room = relay_default_room;
  std::chrono::duration<double> delay{};
  /// As RoomLimits::lag.
  Seconds lag{};
};

class RelayFeed final : public Feed {
 public:
  /// Throws OptionError. `executor` encodes snapshots, and wakes the feed's thread.
  RelayFeed(const RelayFeedOptions& options, Logger log, Executor executor);

  void admit(Session& session, const v1::Hello& hello) override;
  void handle(Session& session, const ClientFrame& frame) override;
  void release(Session& session) override;
  std::optional<double> pace() const override { return std::nullopt; }
  bool ready() override;
  void tick(TimePoint now) override;
  bool ended() const override { return ended_; }
  void stop() override;
  std::optional<std::string> finish() override;

 private:
  using Clock = std::chrono::steady_clock;

  /// A spectator that has not been welcomed, since there is nothing to show it yet.
  struct Waiter {
    std::optional<std::string> game;
    Clock::time_point deadline;
  };

  bool can_answer() const;
  void answer_waiters();
  void welcome(Session& session, const Waiter& waiter);
  void show(RelayedRoom::Change change);
  void close_spectators(CloseCode code, const std::string& reason);
  void close_with_ending(Session& session);

  std::string name_;
  Logger log_;
  Executor executor_;
  std::optional<Seconds> lag_limit_;
  TimePoint now_;
  RelayedRoom room_;
  // Until then the state is older than a returning spectator's.
  bool caught_up_ = false;
  bool ended_ = false;
  std::map<Session*, Waiter> waiters_;
  std::set<Session*> spectators_;

  // The mirror's tick, whenever there is a mirror.
  std::optional<MirroredTick> tick_;
  TickWriter writer_;
  RelaySource source_;
};

}  // namespace tickwire::detail
