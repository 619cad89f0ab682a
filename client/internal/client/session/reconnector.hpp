#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "client/transport/client_transport.hpp"
#include "replication/codec/framing.hpp"
#include "tickwire/client_options.hpp"

namespace tickwire::detail {

/// A client's connection to its server, and when to make the next one. It waits longer after each
/// failure, and does not try again for a server that has never welcomed the client.
class Reconnector {
 public:
  /// How far the present connection has come.
  enum class Phase { down, connecting, welcomed, streaming };

  Reconnector(std::unique_ptr<ClientTransport> transport, const ClientOptions& options,
              std::size_t frame_bytes);

  ClientTransport& transport() const { return *transport_; }
  bool reached(Phase phase) const { return phase_ >= phase; }
  void advance(Phase phase) { phase_ = phase; }

  void connect(std::string hello);
  void disconnect();
  /// Disconnects, and sets the time of the next try. False if it is time to give up instead.
  bool retry_later(std::uint32_t player);
  /// When the server will have been silent for too long, or else when to connect again.
  TimePoint deadline() const { return phase_ == Phase::down ? retry_at_ : heard_at_ + timeout_; }

  /// The transport's next event. Its bytes go to `frames`.
  std::optional<TransportEvent> take_event();
  FrameReader& frames() { return frames_; }
  /// When the last of those bytes arrived.
  TimePoint arrived_at() const { return arrived_at_; }

 private:
  std::unique_ptr<ClientTransport> transport_;
  std::chrono::milliseconds timeout_;
  std::chrono::milliseconds reconnect_for_;
  std::size_t frame_bytes_;
  FrameReader frames_{frame_bytes_};
  Phase phase_ = Phase::down;
  TimePoint heard_at_;
  TimePoint arrived_at_;
  TimePoint lost_at_;
  TimePoint retry_at_;
  // Zero until a connection that was welcomed is lost.
  std::chrono::milliseconds retry_delay_{};
};

}  // namespace tickwire::detail
