#pragma once

#include <functional>
#include <memory>

#include "client/transport/client_transport.hpp"
#include "transport/packet_faults.hpp"

namespace tickwire::detail {

/// Does the socket work of any number of transports, with no thread of its own: they make progress
/// only while their owner is inside `run`. One thread uses the loop and all its transports.
class TransportLoop {
 public:
  TransportLoop();
  /// Its transports must be gone by now. What they sent gets a short while to go out.
  ~TransportLoop();
  TransportLoop(const TransportLoop&) = delete;
  TransportLoop& operator=(const TransportLoop&) = delete;

  /// `on_event` runs inside `run`, whenever the transport has a new event. Throws as
  /// `open_transport` does.
  std::unique_ptr<ClientTransport> open(const Address& address, const std::string& ca,
                                        const PacketFaults& faults, std::function<void()> on_event);
  /// Does the work that is ready, after waiting for some until `until` at the latest.
  void run(TimePoint until);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tickwire::detail
