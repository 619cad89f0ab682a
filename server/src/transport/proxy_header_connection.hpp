#pragma once

#include <functional>

#include "transport/connection.hpp"
#include "transport/proxy_header.hpp"
#include "transport/reception.hpp"

namespace tickwire::detail {

/// The first moments of a connection to a server that has trusted proxies. It takes off any header
/// of the PROXY protocol, believes that only from those, and hands the socket on.
class ProxyHeaderConnection final : public Connection {
 public:
  using Next = std::function<void(ClientSocket, Visitor)>;

  /// `reception` and `admission` must outlast it.
  ProxyHeaderConnection(ConnectionOwner& owner, Reception& reception, AdmissionControl& admission,
                        Visitor visitor, ClientSocket socket, Next next);

  void start() override;
  void check_time(TimePoint now) override;

 private:
  void drop() override;
  void look();
  void hand_on(const ProxyHeader& header);
  void refuse(const Refused& refused);

  Reception& reception_;
  AdmissionControl& admission_;
  Peer peer_;
  ClientSocket socket_;
  Next next_;
  TimePoint deadline_;
  // Only a part of a header has come, which is rare. The next check of time looks again.
  bool awaits_rest_ = false;
};

}  // namespace tickwire::detail
