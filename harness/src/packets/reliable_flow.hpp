#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "packets/packet_path.hpp"

namespace tickwire::detail {

/// Sends packets again as today's TCP and QUIC both do (RFC 8985 and RFC 9002): a packet is lost
/// once a later one has been acknowledged and it is overdue, and silence draws a probe. There is no
/// congestion window, which flatters both alike.
class ReliableFlow {
 public:
  struct Packet {
    /// With its headers.
    std::size_t bytes = 0;
    /// What only its first sending carries besides.
    std::size_t extra_bytes = 0;
    /// For each copy that arrives, and whether that is of the first sending.
    std::function<void(bool original)> on_arrival;
    /// Once, and whether it had to be sent again.
    std::function<void(bool lost)> on_acknowledged;
  };

  ReliableFlow(Agenda& agenda, PacketPath& there, PacketPath& back, Seconds round_trip)
      : agenda_(agenda), there_(there), back_(back), round_trip_(round_trip) {}

  void send(Packet packet) { transmit(std::make_shared<Flight>(std::move(packet))); }
  /// How many times it has sent a packet again.
  std::uint64_t repeats() const { return repeats_; }

 private:
  struct Flight {
    explicit Flight(Packet sent) : packet(std::move(sent)) {}

    Packet packet;
    unsigned sendings = 0;
    TimePoint sent_at;
    std::optional<TimePoint> arrived_at;
  };

  void transmit(const std::shared_ptr<Flight>& flight);
  void hear(TimePoint acknowledged_at);
  void send_overdue();
  void set_probe_timer();

  Agenda& agenda_;
  PacketPath& there_;
  PacketPath& back_;
  // By the number of their last sending.
  std::map<std::uint64_t, std::shared_ptr<Flight>> flights_;
  std::uint64_t sendings_ = 0;
  std::uint64_t repeats_ = 0;
  std::uint64_t newest_acknowledged_ = 0;
  Seconds round_trip_;
  unsigned probes_ = 0;
  // Only the last one counts.
  std::uint64_t probe_timers_ = 0;
};

}  // namespace tickwire::detail
