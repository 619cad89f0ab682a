#pragma once

#include <boost/asio/ip/address.hpp>
#include <cstdint>
#include <optional>

#include "admission/connection_limiter.hpp"
#include "admission/trusted_proxies.hpp"
#include "server/admission/admission_control.hpp"

namespace tickwire::detail {

/// Who is on a new connection, and its place among the open ones.
struct Visitor {
  Peer peer;
  /// If its place is a spare one, the peer has a refusal.
  ConnectionLimiter::Permit permit;
};

/// Decides whose a new connection is, and counts it against that address. A trusted proxy has no
/// limits of its own, but each client that it names has.
class Reception {
 public:
  using Ip = TrustedProxies::Ip;

  /// Throws if a proxy's address is malformed. The last two must outlast it.
  Reception(const ServerOptions& options, AdmissionControl& admission, ConnectionLimiter& limiter)
      : proxies_(options.trusted_proxies), admission_(admission), limiter_(limiter) {}

  const TrustedProxies& proxies() const { return proxies_; }
  bool is_full() const { return limiter_.taken() >= admission_.limits().connections; }

  /// Nothing if it is to be dropped without being told why.
  std::optional<Visitor> receive(const Ip& address, std::uint16_t port, bool on_loopback_port);
  /// Makes a proxy's connection that of the client which it names. A port of 0 is unknown. Returns
  /// false if it is to be dropped.
  bool forward(Visitor& visitor, const Ip& address, std::uint16_t port);

 private:
  void identify(Peer& peer, const Ip& address, std::uint16_t port) const;
  bool count_in(Visitor& visitor, const Ip& address, bool is_spare);

  TrustedProxies proxies_;
  AdmissionControl& admission_;
  ConnectionLimiter& limiter_;
};

}  // namespace tickwire::detail
