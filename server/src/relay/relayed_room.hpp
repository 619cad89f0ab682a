// Follows a room through the messages that it has published, without NATS or game types. Nothing
// in them is trusted: after a gap or a message that is not valid, it waits for the next keyframe.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/logging.hpp"
#include "replication/codec/framing.hpp"
#include "replication/receive/wire_mirror.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::v1 {
class RelayMessage;
}

namespace tickwire::detail {

class RelayedRoom {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Change {
    delta,
    /// The state has jumped to a keyframe of the same run.
    jump,
    /// The state is that of another run.
    run,
    end,
  };

  explicit RelayedRoom(Logger log);

  /// Takes the payload of a NATS message. Then call `advance` until it returns nothing.
  void receive(std::string_view payload, Clock::time_point stored_at);
  std::optional<Change> advance();

  /// Null while it has no sound state.
  const WireMirror* mirror() const { return mirror_.get(); }
  /// Of the mirror's run.
  const v1::Welcome& welcome() const { return welcome_; }
  const std::optional<v1::Close>& ending() const { return ending_; }

 private:
  enum class Expecting { keyframe, welcome, snapshot, rest_of_snapshot, repeat, delta, close };

  bool accepts(const v1::RelayMessage& message, Clock::time_point stored_at);
  std::optional<Change> read(std::string_view frame);
  std::optional<Change> read_tick(const TickPiece& piece, std::string_view frame);
  void expect(Expecting what);
  void report(std::string problem);

  Logger log_;
  // The run that is being read. It is the mirror's once a keyframe of it is whole.
  std::optional<std::uint64_t> run_;
  std::int64_t start_time_ = 0;
  std::uint64_t number_ = 0;
  Clock::time_point heard_at_;
  bool run_ended_ = false;

  Expecting expecting_ = Expecting::keyframe;
  FrameReader frames_;
  bool mid_tick_ = false;
  std::size_t tick_bytes_ = 0;
  v1::Welcome next_welcome_;
  std::unique_ptr<WireMirror> next_mirror_;

  v1::Welcome welcome_;
  std::unique_ptr<WireMirror> mirror_;
  std::optional<v1::Close> ending_;
  std::string reported_;
  Clock::time_point next_report_;
};

}  // namespace tickwire::detail
