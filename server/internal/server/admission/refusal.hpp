// Why a server turns a client away or drops it. Each reason has one name, which is the same in the
// protocol, the log and the metrics.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tickwire/close_code.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

/// Grouped by their close codes.
enum class Refusal {
  tls,
  origin,
  protocol,
  version,
  token_missing,
  token_invalid,
  token_expired,
  token_room,
  token_role,
  spectator,
  game_check,
  schema,
  hello,
  room,
  room_finished,
  player,
  hello_bytes,
  message_bytes,
  byte_rate,
  command_rate,
  handshake_time,
  idle_time,
  clients,
  address_connections,
  connect_rate,
  rooms,
};

/// In the order of Refusal.
inline constexpr auto refusal_names = std::to_array<std::string_view>({
    "tls",           "origin",        "protocol",
    "version",       "token_missing", "token_invalid",
    "token_expired", "token_room",    "token_role",
    "spectator",     "game_check",    "schema",
    "hello",         "room",          "room_finished",
    "player",        "hello_bytes",   "message_bytes",
    "byte_rate",     "command_rate",  "handshake_time",
    "idle_time",     "clients",       "address_connections",
    "connect_rate",  "rooms",
});
static_assert(refusal_names.size() == static_cast<std::size_t>(Refusal::rooms) + 1);

inline CloseCode close_code_of(Refusal refusal) {
  if (refusal >= Refusal::clients) return CloseCode::busy;
  if (refusal >= Refusal::handshake_time) return CloseCode::idle;
  if (refusal >= Refusal::hello_bytes || refusal == Refusal::protocol) return CloseCode::protocol;
  return CloseCode::refused;
}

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

/// A room cannot start, because its save is of a game that has finished.
class GameIsOver : public Error {
 public:
  using Error::Error;
};

/// There is no room for a client any more. After `restarting` it may find its room saved.
class ServerStopping : public Error {
 public:
  explicit ServerStopping(bool saves)
      : Error("the server was stopped"), code(saves ? CloseCode::restarting : CloseCode::stopped) {}

  CloseCode code;
};

}  // namespace tickwire::detail
