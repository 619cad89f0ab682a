#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <random>

#include "bots/bot_tally.hpp"
#include "bots/bot_transport.hpp"
#include "client/bots/bot_player.hpp"

namespace tickwire::detail {

/// One bot from its connection to its leaving: when it acts and is cut, and what it adds to a
/// tally.
class BotLife : private BotListener {
 public:
  using TransportMaker = std::function<std::unique_ptr<ClientTransport>(const ClientOptions&)>;

  BotLife(std::size_t index, const TransportMaker& make_transport, const std::string& room,
          const BotsOptions& options, const BotPlayerMaker& make_player, BotTally& tally);

  /// Does what is due, and returns when to call it again if its transport reports nothing before
  /// then. Once the play is over it only waits for its answers. Nothing means that it has left.
  std::optional<TimePoint> step(TimePoint play_ends);

 private:
  void on_rejected(std::string_view reason) override;
  void on_rollback(const Rollback& rollback) override;
  void on_desync(std::string_view what) override;

  void count_ticks(TimePoint now);
  void count_commands(TimePoint now);
  void count_faults();
  void act(TimePoint now);
  void leave();
  TimePoint::duration until_next_turn();
  TimePoint::duration until_next_cut();

  const BotsOptions& options_;
  BotTally& tally_;
  std::string name_;
  std::chrono::milliseconds patience_{};
  std::mt19937_64 timing_;
  BotTransport* transport_ = nullptr;
  std::unique_ptr<BotPlayer> player_;

  bool connected_ = false;
  bool playing_ = true;
  TimePoint turn_at_ = TimePoint::max();
  TimePoint cut_at_ = TimePoint::max();
  // What the tally has already been told.
  ClientCounters counted_;
  TimePoint counted_at_;
  bool outage_counted_ = false;

  // When each command after the first `settled_` was sent.
  std::deque<TimePoint> sent_at_;
  std::uint64_t settled_ = 0;
  // Heard during this poll.
  std::uint64_t rejected_ = 0;
  std::vector<std::uint64_t> lost_;
};

}  // namespace tickwire::detail
