#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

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
  /// An earlier client's `secret()`, to resume as its player after the program was restarted. If
  /// the room no longer has that player, the client joins afresh.
  std::string secret;
  /// A PEM file of the authorities to trust over `tls://`, `quic://` and `wss://`, in place of the
  /// system's.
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

}  // namespace tickwire
