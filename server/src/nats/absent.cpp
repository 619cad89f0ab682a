// Stands in for nats_link.cpp when TICKWIRE_NATS is off.
#include "../nats_link.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {

bool nats_is_built() { return false; }

std::unique_ptr<NatsLink> connect_nats(const NatsUrl&) { throw Error(nats_is_missing); }

}  // namespace tickwire::detail
