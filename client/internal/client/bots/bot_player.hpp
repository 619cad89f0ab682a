// The two kinds of bot: one that knows nothing of the game, and one with a game's own behaviour.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "client/session/client_session.hpp"
#include "tickwire/bots.hpp"

namespace tickwire::detail {

/// What a player tells whoever keeps its score.
class BotListener {
 public:
  virtual ~BotListener() = default;
  virtual void on_rejected(std::string_view reason) = 0;
  virtual void on_rollback(const Rollback& rollback) = 0;
  virtual void on_desync(std::string_view what) = 0;
};

class BotPlayer {
 public:
  virtual ~BotPlayer() = default;
  virtual ClientSession& session() = 0;
  /// Applies all that has arrived.
  virtual void poll() = 0;
  virtual void take_turn() = 0;
};

struct BotSeat {
  std::size_t index;
  std::uint64_t seed;
  std::unique_ptr<ClientTransport> transport;
  ClientSessionOptions options;
  BotListener* listener;
  bool holds_input = false;
};

using BotPlayerMaker = std::function<std::unique_ptr<BotPlayer>(BotSeat)>;

std::unique_ptr<BotPlayer> make_random_player(BotSeat seat);
std::unique_ptr<BotPlayer> make_scripted_player(BotSeat seat, const Schema& schema,
                                                const std::function<void(Bot&)>& behaviour);

/// `run_bots` with players of any kind.
BotsReport run_bot_players(std::string_view address, const BotsOptions& options,
                           const BotPlayerMaker& make_player);

}  // namespace tickwire::detail
