#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "client/transport/client_transport.hpp"
#include "replication/receive/change_log.hpp"
#include "replication/state/view_time.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// Numbers a client's commands, and keeps each until the room has answered it, so that it can be
/// sent again on the next connection.
///
/// The room also counts the commands that other clients have sent as this player. The numbers that
/// the game sees leave those out, and so start from 1.
class CommandWindow {
 public:
  struct Command {
    std::uint64_t sequence;
    TypeNumber type;
    std::string value;
    /// Set for an input that another follows in each tick. After then, it goes without its value.
    std::optional<TimePoint> held_until;
    std::optional<ViewTime> seen;
  };

  /// As the game counts.
  std::uint64_t last_sent() const { return last_sequence_ - inherited_; }
  std::uint64_t acked() const { return acked_ - inherited_; }
  /// As the room counts.
  std::uint64_t room_acked() const { return acked_; }
  std::uint64_t room_number(std::uint64_t number) const { return number + inherited_; }

  /// Gives it a number. One that is not to be `kept` is never sent. Throws if no server would read
  /// so large a frame.
  void add(Command command, bool kept);
  /// The frames of those that have not gone out on this connection, as far as the window reaches.
  std::string take_frames(TimePoint now);

  /// A new connection was welcomed by a room that has commands up to `received`.
  void restart(std::uint64_t received);
  /// The room has gone back, and has only the commands up to `kept`. Adds the others to `lost`.
  void roll_back(std::uint64_t kept, std::vector<std::uint64_t>& lost);
  /// Returns the commands that the tick answers, and leaves in `log` only answers that are new.
  std::vector<Command> settle(ChangeLog& log);
  /// Gives the answers in `log` the numbers that the game knows.
  void renumber(ChangeLog& log) const;

 private:
  // The first `sent_` of them have gone out on this connection.
  std::deque<Command> pending_;
  std::size_t sent_ = 0;
  std::uint64_t last_sequence_ = 0;
  std::uint64_t acked_ = 0;
  std::uint64_t lost_through_ = 0;
  std::uint64_t transmitted_ = 0;
  std::uint64_t inherited_ = 0;
};

}  // namespace tickwire::detail
