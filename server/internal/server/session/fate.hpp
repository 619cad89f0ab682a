#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "tickwire/close_code.hpp"

namespace tickwire::detail {

/// Why a player's stay has ended, and how far the news has come. Any thread may use it.
struct Fate {
  const CloseCode code;
  const std::string reason;
  /// The tick at which the player's grace period would end.
  const std::uint64_t until;
  std::atomic<bool> sent = false;
  /// After it was sent, the client closed its connection in good order, or its machine
  /// acknowledged every byte.
  std::atomic<bool> heard = false;
};

}  // namespace tickwire::detail
