// Stands in for nats_client.cpp and nats_dial.cpp when TICKWIRE_NATS is off.
#include "relay/nats_client.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

bool nats_is_built() { return false; }

std::unique_ptr<NatsClient> connect_nats(const NatsUrl&) { throw Error(nats_is_missing); }

}  // namespace tickwire::detail
