#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/session/client_session.hpp"
#include "input/line_source.hpp"

namespace tickwire::detail {

/// Sends the commands of `watch --commands`, one a line and in order. A line with a "tick" holds
/// back itself and all later ones until the client has that tick.
class CommandScript {
 public:
  enum class Status {
    /// The next line has not come, so there may be more to send at this tick.
    awaits_input,
    /// There is nothing more to send until a later tick.
    awaits_tick,
    ended,
  };

  explicit CommandScript(const std::string& path) : lines_(path) {}

  /// Sends what is due. A line that is no command is reported on stderr and passed over.
  Status send_due(ClientSession& session);
  const LineSource& lines() const { return lines_; }
  bool had_bad_lines() const { return had_bad_lines_; }

 private:
  std::string json_of(std::string_view line);
  bool send_if_due(ClientSession& session);

  LineSource lines_;
  bool in_comment_ = false;
  std::optional<std::string> held_;
  std::uint64_t held_until_ = 0;
  bool had_bad_lines_ = false;
};

}  // namespace tickwire::detail
