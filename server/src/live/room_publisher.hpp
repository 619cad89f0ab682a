#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "live/game_replication.hpp"
#include "relay/publisher.hpp"
#include "tickwire/close_code.hpp"

namespace tickwire::v1 {
class Welcome;
}

namespace tickwire::detail {

/// Publishes all that a spectator of a room receives, and nothing else. It never waits.
class RoomPublisher {
 public:
  /// `game` and `replication` must outlast it.
  RoomPublisher(std::shared_ptr<Publisher> publisher, const Game& game,
                GameReplication& replication, const v1::Welcome& welcome, std::uint32_t version);

  Format format() const { return publication_->version == 1 ? Format::packed : Format::compact; }
  /// The game has just run a tick, and spectators have a delta in that format.
  void publish_tick();
  /// Publishes a keyframe if one is due. Call it between ticks, and while the room is held.
  void keep_up();
  void publish_end(CloseCode code, const std::string& reason);

 private:
  using Clock = std::chrono::steady_clock;

  FrozenSnapshot freeze() const;

  std::shared_ptr<Publisher> publisher_;
  const Game& game_;
  GameReplication& replication_;
  Publisher::Shared publication_;
  Clock::time_point keyframe_at_ = Clock::time_point::min();
};

}  // namespace tickwire::detail
