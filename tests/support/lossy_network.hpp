#pragma once

#include <tickwire/harness.hpp>
#include <tickwire/random.hpp>

#include "net/quic/quic.hpp"

namespace tickwire::test {

/// The same network with every fault that packets can have. Most are QUIC, if that is built.
inline Network with_packet_faults(Network network, Random& random) {
  network.loss = random.real(0.01, 0.12);
  network.burst = std::chrono::milliseconds(random.integer(0, 1) * 30);
  network.reordered = random.real(0, 0.1);
  network.duplicated = random.real(0, 0.1);
  if (random.chance(0.75) && detail::quic_is_built()) network.transport = Network::Transport::quic;
  return network;
}

}  // namespace tickwire::test
