#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "c/mirror/live_mirror.hpp"
#include "room_editor.hpp"
#include "virtual_room.hpp"

namespace tickwire::detail {

/// A VirtualRoom whose clients are the C library's. Each of them shares it, and so can outlive the
/// tw_game.
class ModuleGame : public std::enable_shared_from_this<ModuleGame> {
 public:
  ModuleGame(const Simulation& simulation, const RoomOptions& options)
      : room_(simulation, options) {}

  /// Ticks until the client is in. Throws if it is refused.
  std::unique_ptr<LiveMirror> join(ClientSessionOptions options, const Network& network);
  /// Returns false once the game is over.
  bool tick(bool keep_notices);
  void stop() { room_.stop(); }
  Room& room() { return room_.server().feed->room(); }
  RoomEditor& editor();
  /// Whether a call of the C library is at work on it, or on one of its mirrors.
  bool is_busy() const;

 private:
  class Mirror;

  void forget_the_gone();
  void drop_notices();

  VirtualRoom room_;
  std::vector<std::unique_ptr<VirtualTransport>> transports_;
  std::uint64_t joins_ = 0;
  std::vector<Mirror*> mirrors_;
  std::optional<RoomEditor> editor_;
};

}  // namespace tickwire::detail
