#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "client/session/held_input.hpp"
#include "client/session/input_clock.hpp"
#include "replication/receive/change_log.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// Sends a player's input once for each tick of the room, whatever the game's frame rate.
class InputSender {
 public:
  /// How the connection stands.
  struct Pace {
    TimePoint now;
    /// The room's ticks a second, or 0 while nothing can be sent.
    double rate = 0;
    bool lockstep = false;
  };
  /// Makes it a command, and returns that one's number.
  using Send = std::function<std::uint64_t(TypeNumber type, const HeldInput::Value& value)>;

  explicit InputSender(Send send) : send_(std::move(send)) {}

  const InputClock& clock() const { return clock_; }
  bool holds_one() const { return type_.has_value(); }
  /// Sends the inputs that are due, with this value, which holds until the next call.
  void hold(TypeNumber type, HeldInput::Value value, const Pace& pace);
  /// Sends no more, until the next `hold`.
  void let_go() { type_.reset(); }
  void send_due(const Pace& pace);
  /// For the end of each poll. A game that gives a value in each frame is about to give a newer
  /// one, so for such a game it only moves the clock.
  void end_poll(const Pace& pace);
  /// From now on `end_poll` sends nothing, and the caller uses `send_due`.
  void leave_to_caller() { caller_sends_ = true; }
  void note_tick(std::uint64_t acked, const ChangeLog& log, bool lockstep);
  TimePoint due_at(const Pace& pace) const;

 private:
  bool can_send(const Pace& pace) const;
  bool advance(const Pace& pace);
  void send_one();

  Send send_;
  InputClock clock_;
  HeldInput input_;
  std::optional<TypeNumber> type_;
  bool given_since_poll_ = false;
  bool caller_sends_ = false;
};

}  // namespace tickwire::detail
