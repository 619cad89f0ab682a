#pragma once

#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <memory>
#include <vector>

#include "transport/host_lookup.hpp"
#include "transport/quic_channel.hpp"

namespace tickwire::detail {

/// The connection of a `udp://` or `quic://` address: QUIC if that can be had, and otherwise its
/// twin on TCP. Whatever is wrong with the server or its certificate is then reported by the twin.
class FallbackConnection final : public ClientConnection,
                                 public std::enable_shared_from_this<FallbackConnection> {
 public:
  /// With `has_worked`, silence is more likely a server that is starting than a firewall.
  FallbackConnection(ConnectionPlan plan, std::shared_ptr<const QuicDialer> dialer,
                     const PacketFaults& faults, bool has_worked);

  void start() override;
  void send(const std::string& frames) override;
  void read() override;
  void part() override;

 private:
  void try_next();
  void wait_for(TransportClock::duration time, bool is_last_wait);

  ConnectionPlan plan_;
  std::shared_ptr<const QuicDialer> dialer_;
  PacketFaults faults_;
  // How long the addresses that are left may stay silent, in all.
  TransportClock::duration patience_;
  HostLookup lookup_;
  boost::asio::steady_timer timer_;
  // Those not tried yet, the next one last.
  std::vector<PacketSocket::Endpoint> servers_;
  std::shared_ptr<QuicChannel> trial_;
  std::shared_ptr<ClientConnection> chosen_;
  std::string queued_;
  bool parted_ = false;
};

}  // namespace tickwire::detail
