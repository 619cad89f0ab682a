#include "packets/reliable_flow.hpp"

#include <utility>
#include <vector>

namespace tickwire::detail {
namespace {

// A packet is overdue once so many later ones have arrived, or after so many round trips.
constexpr std::uint64_t overtaking_packets = 3;
constexpr double overdue_round_trips = 9.0 / 8;
// What a probe allows for an acknowledgement that was held back.
constexpr Seconds acknowledgement_delay{0.025};
constexpr unsigned most_probe_doublings = 8;

TimePoint after(TimePoint time, Seconds wait) {
  return time + std::chrono::ceil<TimePoint::duration>(wait);
}

}  // namespace

void ReliableFlow::transmit(const std::shared_ptr<Flight>& flight) {
  const std::uint64_t number = ++sendings_;
  const bool original = flight->sendings++ == 0;
  repeats_ += original ? 0 : 1;
  flight->sent_at = agenda_.now();
  flights_.emplace(number, flight);
  const Packet& packet = flight->packet;
  there_.send(packet.bytes + (original ? packet.extra_bytes : 0), [=, this] {
    const TimePoint now = agenda_.now();
    if (!flight->arrived_at) flight->arrived_at = now;
    flight->packet.on_arrival(original);
    back_.send(0, [this, now] { hear(now); });
  });
  set_probe_timer();
}

// An acknowledgement tells of all that had arrived when it was sent.
void ReliableFlow::hear(TimePoint acknowledged_at) {
  std::vector<std::shared_ptr<Flight>> done;
  const TimePoint now = agenda_.now();
  for (auto each = flights_.begin();
       each != flights_.end() && each->second->sent_at <= acknowledged_at;) {
    const auto& [number, flight] = *each;
    if (flight->arrived_at.value_or(TimePoint::max()) > acknowledged_at) {
      ++each;
      continue;
    }
    if (flight->arrived_at >= flight->sent_at) {
      newest_acknowledged_ = std::max(newest_acknowledged_, number);
    }
    if (flight->sendings == 1) round_trip_ = now - flight->sent_at;
    done.push_back(flight);
    each = flights_.erase(each);
  }
  if (done.empty()) return;
  probes_ = 0;
  send_overdue();
  set_probe_timer();
  for (const auto& flight : done) flight->packet.on_acknowledged(flight->sendings > 1);
}

void ReliableFlow::send_overdue() {
  while (!flights_.empty() && flights_.begin()->first < newest_acknowledged_) {
    const auto [number, flight] = *flights_.begin();
    const TimePoint due = after(flight->sent_at, overdue_round_trips * round_trip_);
    if (number + overtaking_packets > newest_acknowledged_ && due > agenda_.now()) {
      return agenda_.add(due, [this] { send_overdue(); });
    }
    flights_.erase(flights_.begin());
    transmit(flight);
  }
}

void ReliableFlow::set_probe_timer() {
  const Seconds wait = (2 * round_trip_ + acknowledgement_delay) * (1U << probes_) +
                       there_.queue_time(agenda_.now());
  agenda_.add(after(agenda_.now(), wait), [this, timer = ++probe_timers_] {
    if (timer != probe_timers_ || flights_.empty()) return;
    probes_ = std::min(probes_ + 1, most_probe_doublings);
    transmit(flights_.extract(flights_.begin()).mapped());
  });
}

}  // namespace tickwire::detail
