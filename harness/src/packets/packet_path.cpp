#include "packets/packet_path.hpp"

#include <cmath>
#include <utility>

namespace tickwire::detail {
namespace {

// For a packet that is overtaken, and for a second copy.
constexpr std::chrono::milliseconds longest_detour{30};

}  // namespace

TimePoint::duration PacketPath::up_to(std::chrono::microseconds most) {
  return std::chrono::microseconds(random_.integer<std::int64_t>(0, most.count()));
}

// With bursts the link is either good or dead, each for a time that is exponentially distributed.
// The longer ago it was last looked at, the less its state then says.
bool PacketPath::loses(TimePoint at) {
  const double loss = network_.loss;
  if (network_.burst.count() <= 0 || loss <= 0 || loss >= 1) return random_.chance(loss);
  const Seconds passed = at - std::exchange(burst_checked_at_, at);
  const double kept = std::exp(-passed / (network_.burst * (1 - loss)));
  return in_burst_ = random_.chance(kept * (in_burst_ ? 1 : 0) + (1 - kept) * loss);
}

void PacketPath::send(std::size_t bytes, const std::function<void()>& on_arrival) {
  sent_bytes_ += bytes;
  const auto rate = static_cast<double>(is_limited_ ? network_.bytes_per_second : 0);
  const Seconds time(rate > 0 ? static_cast<double>(bytes) / rate : 0);
  free_at_ = std::max(free_at_, agenda_.now()) + std::chrono::round<TimePoint::duration>(time);
  // Packets that leave together meet the same jitter.
  if (std::exchange(last_sent_at_, free_at_) != free_at_) {
    last_arrival_ = std::max(last_arrival_, free_at_ + network_.latency + up_to(network_.jitter));
  }
  if (loses(free_at_)) return;
  const bool overtaken = random_.chance(network_.reordered);
  agenda_.add(overtaken ? last_arrival_ + up_to(longest_detour) : last_arrival_, on_arrival);
  if (random_.chance(network_.duplicated)) {
    agenda_.add(last_arrival_ + up_to(longest_detour), on_arrival);
  }
}

}  // namespace tickwire::detail
