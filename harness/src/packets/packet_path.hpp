#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "packets/agenda.hpp"
#include "tickwire/harness.hpp"
#include "tickwire/random.hpp"

namespace tickwire::detail {

/// One direction of a Network, for packets.
class PacketPath {
 public:
  /// Only the way to the client has a limit on its rate. `sent_bytes` counts what is sent on it.
  PacketPath(Agenda& agenda, const Network& network, std::uint64_t seed, bool is_limited,
             std::uint64_t& sent_bytes)
      : agenda_(agenda),
        network_(network),
        random_(seed),
        is_limited_(is_limited),
        sent_bytes_(sent_bytes) {}

  /// Runs `on_arrival` for each copy that gets through.
  void send(std::size_t bytes, const std::function<void()>& on_arrival);
  /// How long a packet would wait for those before it.
  Seconds queue_time(TimePoint now) const { return std::max<Seconds>(free_at_ - now, Seconds()); }

 private:
  bool loses(TimePoint at);
  TimePoint::duration up_to(std::chrono::microseconds most);

  Agenda& agenda_;
  const Network& network_;
  Random random_;
  bool is_limited_;
  std::uint64_t& sent_bytes_;

  TimePoint free_at_;
  TimePoint last_sent_at_ = TimePoint::min();
  TimePoint last_arrival_;
  bool in_burst_ = false;
  TimePoint burst_checked_at_;
};

}  // namespace tickwire::detail
