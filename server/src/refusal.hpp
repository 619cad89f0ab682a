// Why a server turns a client away or drops it. Each reason has one name, which is the same in the
// protocol, the log and the metrics.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tickwire/error.hpp"

namespace tickwire::detail {

enum class Refusal {
  tls,
  protocol,
  version,
  token_missing,
  token_invalid,
  token_expired,
  token_room,
  token_role,
  spectator,
  game_check,
  hello,
  hello_bytes,
  message_bytes,
  nesting,
  byte_rate,
  command_rate,
  connect_rate,
  handshake_time,
  idle_time,
};

/// In the order of Refusal.
inline constexpr auto refusal_names = std::to_array<std::string_view>({
    "tls",           "protocol",     "version",        "token_missing", "token_invalid",
    "token_expired", "token_room",   "token_role",     "spectator",     "game_check",
    "hello",         "hello_bytes",  "message_bytes",  "nesting",       "byte_rate",
    "command_rate",  "connect_rate", "handshake_time", "idle_time",
});

inline std::string_view name_of(Refusal refusal) {
  return refusal_names.at(static_cast<std::size_t>(refusal));
}

/// How often each has happened, in the order of Refusal.
using RefusalCounts = std::array<std::atomic<std::uint64_t>, refusal_names.size()>;

/// Closes the session that it is thrown to. A plain Error counts as `hello` while a feed admits a
/// client, and as `protocol` after that.
class Refused : public Error {
 public:
  Refused(Refusal why, const std::string& text) : Error(text), refusal(why) {}

  Refusal refusal;
};

}  // namespace tickwire::detail
