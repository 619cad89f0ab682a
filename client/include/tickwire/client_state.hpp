#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tickwire/close_code.hpp"

namespace tickwire {

enum class ClientState {
  /// No tick has arrived yet.
  connecting,
  /// The mirror is following the room.
  connected,
  /// The connection was lost. The mirror keeps its last tick, and commands wait.
  reconnecting,
  /// It is over for good.
  closed,
};

/// Why a client closed.
struct CloseReason {
  CloseCode code = CloseCode::unreachable;
  /// For a person. With `finished` it is the game's result.
  std::string text;
  /// For a program: the server's name for the check or limit that failed, such as `token_expired`.
  std::string cause;
};

/// The room went back to an earlier state, after a crash, and the mirror was replaced.
struct Rollback {
  /// The last tick that the client had seen, and the one that it has now.
  std::uint64_t from_tick = 0;
  std::uint64_t to_tick = 0;
  /// The numbers of the commands that the room does not have, whether or not they had been
  /// acknowledged. None is sent again.
  std::vector<std::uint64_t> lost_commands;
};

}  // namespace tickwire
