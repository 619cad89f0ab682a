#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "live/fates.hpp"
#include "server/session/session.hpp"

namespace tickwire::detail {

/// How a room ended, for the clients that were away then. It outlasts the room, and any thread may
/// use it.
struct RoomEnding {
  using Seconds = std::chrono::duration<double>;

  /// If the hello is from one of the room's clients, closes the session with what that has missed.
  bool tell_own_client(Session& session, const v1::Hello& hello) const;
  /// The same for any client.
  void tell(Session& session, const v1::Hello& hello) const;

  /// From the end: how long any player may take to come back, and one that has not heard of it.
  Seconds grace_time() const { return Seconds(static_cast<double>(grace_ticks) / tick_rate); }
  Seconds awaited_time() const;

  CloseCode code;
  std::string reason;
  /// Whether it can go on from its save.
  bool saved;
  /// Its own, and those that it continued.
  std::vector<std::uint64_t> runs;
  Fates fates;
  std::uint64_t tick;
  std::uint64_t grace_ticks;
  double tick_rate;
};

}  // namespace tickwire::detail
