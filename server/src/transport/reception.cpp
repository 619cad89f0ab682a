#include "transport/reception.hpp"

#include <spdlog/logger.h>

#include <utility>

#include "net/address.hpp"

namespace tickwire::detail {

std::optional<Visitor> Reception::receive(const Ip& address, std::uint16_t port,
                                          bool on_loopback_port) {
  Visitor visitor{.peer = {.on_loopback_port = on_loopback_port}};
  identify(visitor.peer, address, port);
  if (!count_in(visitor, address, is_full())) return std::nullopt;
  return visitor;
}

bool Reception::forward(Visitor& visitor, const Ip& address, std::uint16_t port) {
  identify(visitor.peer, address, port);
  // Through the proxy, a port on loopback is open to other machines.
  if (!counted_address(address).empty()) visitor.peer.on_loopback_port = false;
  return count_in(visitor, address, visitor.permit->is_spare);
}

void Reception::identify(Peer& peer, const Ip& address, std::uint16_t port) const {
  peer.host = address.to_string();
  peer.name = port == 0 ? peer.host : Address{.host = peer.host, .port = port}.authority();
  peer.is_proxy = proxies_.contains(address);
}

bool Reception::count_in(Visitor& visitor, const Ip& address, bool is_spare) {
  Peer& peer = visitor.peer;
  ConnectionLimiter::Ticket ticket = limiter_.take(peer.is_proxy ? "" : counted_address(address),
                                                   std::chrono::steady_clock::now(), is_spare);
  peer.refusal = std::move(ticket.refusal);
  if (is_spare && !peer.refusal) {
    peer.refusal.emplace(Refusal::clients,
                         fmt::format("the server is full: it takes {} connections",
                                     admission_.limits().connections));
  }
  if (!ticket.permit && peer.refusal) {
    admission_.note_refusal(*admission_.log(), peer.name, *peer.refusal);
  }
  visitor.permit = std::move(ticket.permit);
  return visitor.permit != nullptr;
}

}  // namespace tickwire::detail
