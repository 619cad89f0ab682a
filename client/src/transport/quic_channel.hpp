#pragma once

#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "net/quic/quic_link.hpp"
#include "transport/packet_socket.hpp"

namespace tickwire::detail {

/// A connection over QUIC, to one IP address.
class QuicChannel final : public ClientConnection,
                          public std::enable_shared_from_this<QuicChannel> {
 public:
  /// `on_settled` runs once, when the handshake is done or has failed, unless `part` comes first. A
  /// failure is not reported in the inbox.
  QuicChannel(const ConnectionPlan& plan, std::shared_ptr<const QuicDialer> dialer,
              PacketSocket::Endpoint server, const PacketFaults& faults,
              std::function<void(bool open)> on_settled);

  void start() override;
  void send(const std::string& frames) override;
  void read() override;
  void part() override;

  /// Whether any packet has come.
  bool was_answered() const { return answered_; }

 private:
  enum class Phase { opening, open, parting, closed };

  void advance();
  void deliver();
  void flush();
  void beat();
  void lose(std::string why);
  void close();

  ConnectionPlan plan_;
  std::shared_ptr<const QuicDialer> dialer_;
  PacketSocket::Endpoint server_;
  PacketFaults faults_;
  std::function<void(bool)> on_settled_;
  std::shared_ptr<PacketSocket> socket_;
  std::optional<QuicLink> link_;
  Phase phase_ = Phase::opening;

  boost::asio::steady_timer link_timer_;
  TimePoint link_timer_due_at_ = TimePoint::max();
  // For the next heartbeat, or for the end of parting.
  boost::asio::steady_timer beat_timer_;
  bool answered_ = false;
  bool heard_since_beat_ = true;
  bool inbox_has_room_ = true;
};

}  // namespace tickwire::detail
