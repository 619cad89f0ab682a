#include "net/repair/parity_control.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire::detail {
namespace {

using namespace std::chrono_literals;

constexpr Seconds loss_memory = 10s;
constexpr Seconds recent_loss_memory = 2s;
// So that one loss among the first few packets does not pass for a rate.
constexpr double assumed_clean_packets = 30;
constexpr double negligible_loss = 0.0005;
// From here on, each batch gets a parity of its own.
constexpr double notable_loss = 0.004;
// Parity covers the expected losses, and so many standard deviations more.
constexpr double margin = 3;
// So that the bytes do little more than double.
constexpr double fullest_parity = 0.9;
constexpr double least_burst_length = 1.5;
// Two parities of such a batch are smaller than the headers of its packet.
constexpr std::size_t tiny_batch_bytes = 48;

// Signs of congestion: more loss than a radio has, a piece that is lost again and again, or a queue
// that does not empty.
constexpr double congested_loss = 0.16;
constexpr Seconds stuck_time = 500ms;
constexpr double stuck_round_trips = 5;
constexpr Seconds standing_queue = 40ms;
constexpr Seconds standing_time = 250ms;
constexpr std::size_t least_queued_pieces = 8;
constexpr std::chrono::seconds round_trip_period{15};
// If parity brings the congestion back, it pauses for twice as long.
constexpr Seconds shortest_pause = 1s;
constexpr Seconds longest_pause = 64s;
constexpr std::chrono::seconds relapse_time{10};

double packets_for(std::size_t bytes, std::size_t room) {
  return std::ceil(static_cast<double>(std::max<std::size_t>(bytes, 1)) /
                   static_cast<double>(room));
}

}  // namespace

void ParityControl::Tally::fade(Seconds memory, TimePoint now) {
  if (now <= at) return;
  const double kept = std::exp(-Seconds(now - at) / memory);
  *this = {sent * kept, lost * kept, bursts * kept, now};
}

double ParityControl::Tally::loss() const { return lost / (sent + assumed_clean_packets); }

void ParityControl::note_fate(std::size_t bytes, bool lost, TimePoint now) {
  lasting_.fade(loss_memory, now);
  recent_.fade(recent_loss_memory, now);
  const double packets = packets_for(bytes, packet_room_bytes);
  recent_.sent += packets;
  recent_.lost += lost ? 1 : 0;
  if (recent_.loss() > congested_loss) note_congestion(now);
  if (now >= paused_until_) {
    lasting_.sent += packets;
    lasting_.lost += lost ? 1 : 0;
    lasting_.bursts += lost && !in_burst_ ? 1 : 0;
  }
  in_burst_ = lost;
}

void ParityControl::note_round_trip(Seconds round_trip, TimePoint now) {
  if (usual_round_trip_ == Seconds()) usual_round_trip_ = round_trip;
  round_trip_spread_ +=
      (std::chrono::abs(round_trip - usual_round_trip_) - round_trip_spread_) / 32;
  usual_round_trip_ += (round_trip - usual_round_trip_) / 32;
  if (now >= period_ends_at_) {
    least_round_trips_ = {round_trip, least_round_trips_[0]};
    period_ends_at_ = now + round_trip_period;
  }
  least_round_trips_[0] = std::min(least_round_trips_[0], round_trip);
  if (round_trip < std::ranges::min(least_round_trips_) + standing_queue) {
    queued_ = 0;
  } else if (queued_++ == 0) {
    queued_since_ = now;
  } else if (queued_ >= least_queued_pieces && now - queued_since_ >= standing_time) {
    note_congestion(now);
  }
}

void ParityControl::note_oldest(Seconds age, TimePoint now) {
  if (age > stuck_time + stuck_round_trips * usual_round_trip_) note_congestion(now);
}

void ParityControl::note_congestion(TimePoint now) {
  if (now >= paused_until_) {
    const bool relapse = now < paused_until_ + relapse_time;
    pause_ = relapse ? std::min(2 * pause_, longest_pause) : shortest_pause;
  }
  paused_until_ = now + std::chrono::round<TimePoint::duration>(pause_);
}

double ParityControl::parities_for(std::size_t bytes, TimePoint now) const {
  double loss = lasting_.loss();
  if (reverse_loss_at_ && now - *reverse_loss_at_ < loss_memory) {
    loss = std::max(loss, notable_loss);
  }
  if (loss < negligible_loss || now < paused_until_) return 0;
  const double least = std::min(loss / notable_loss, 1.0);
  if (bytes <= tiny_batch_bytes) return 2 * least;

  const double pieces = packets_for(bytes, largest_summed_piece_bytes);
  // Losses in runs of this length vary by about twice as much, less one, as single ones do.
  const double spread = 2 * lasting_.burst_length() - 1;
  const double expected = pieces * loss;
  return std::clamp(expected + margin * std::sqrt(expected * spread), least,
                    1 + fullest_parity * (pieces - 1));
}

Seconds ParityControl::patience() const {
  if (lasting_.burst_length() < least_burst_length) return Seconds::max();
  return usual_round_trip_ + 2 * round_trip_spread_;
}

}  // namespace tickwire::detail
