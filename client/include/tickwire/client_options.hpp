#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickwire/close_code.hpp"
#include "tickwire/detail/component_type.hpp"
#include "tickwire/encoding.hpp"
#include "tickwire/memory_limit.hpp"

namespace tickwire {

/// Holds a value of the schema's join type, or nothing.
class JoinData {
 public:
  JoinData() = default;
  template <class T>
    requires(!std::is_same_v<T, JoinData>)
  JoinData(T value)
      : type_(&detail::stored_type<T>()), value_(std::make_shared<T>(std::move(value))) {}

 private:
  friend class Client;

  const detail::ComponentType* type_ = nullptr;
  std::shared_ptr<const void> value_;
};

struct ClientOptions {
  /// With a name the client joins as a player. Without one it is a spectator.
  std::string name;
  /// For a server that has a key. The name in it takes the place of `name`.
  std::string token;
  /// A PEM file of the authorities to trust over `tls://` and `wss://`, in place of the system's.
  std::string ca;
  /// What the game's `on_join` receives.
  JoinData join;
  Encoding encoding = Encoding::packed;
  /// How long to keep trying after a connection is lost; zero gives up at once. The first
  /// connection is tried only once.
  std::chrono::milliseconds reconnect_for{30'000};
  /// Whether to try again, too, when the server stops with its room saved.
  bool outlast_restarts = true;
  /// A server that says nothing for this long, heartbeats included, counts as lost.
  std::chrono::milliseconds timeout{10'000};
  /// A file in which to record what the client receives. An existing one is refused unless
  /// `overwrite` is set.
  std::string record;
  bool overwrite = false;
  /// A server whose stream needs more memory than this is left, with CloseCode::protocol.
  std::size_t memory_limit = default_memory_limit;
};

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
