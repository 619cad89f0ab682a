#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "net/repair/pieces.hpp"

namespace tickwire::detail {

/// Decides how much parity one direction of a link gets, by what became of its pieces. It gives
/// none on a clean link, and none on a congested one, where more bytes would only do harm.
class ParityControl {
 public:
  /// Call it for the pieces in their order.
  void note_fate(std::size_t bytes, bool lost, TimePoint now);
  /// For a piece that was not lost.
  void note_round_trip(Seconds round_trip, TimePoint now);
  /// How long the oldest piece that is not acknowledged has been on its way.
  void note_oldest(Seconds age, TimePoint now);
  /// The other direction has lost something. Rare messages are too few to show their own loss.
  void note_reverse_loss(TimePoint now) { reverse_loss_at_ = now; }
  /// Parity pauses until a while after the last call.
  void note_congestion(TimePoint now);

  /// How many parities are to follow so many bytes that are sent together. It can be a fraction.
  double parities_for(std::size_t bytes, TimePoint now) const;
  /// After how long without an acknowledgement a piece is worth one more parity. In a long burst
  /// that is well before QUIC learns of the loss, which takes a later packet that has got through.
  Seconds patience() const;

 private:
  /// Counts of packets, in which older ones weigh less.
  struct Tally {
    void fade(Seconds memory, TimePoint now);
    double loss() const;
    double burst_length() const { return (lost + 1) / (bursts + 1); }

    double sent = 0;
    double lost = 0;
    /// Runs of lost pieces.
    double bursts = 0;
    TimePoint at;
  };

  Tally lasting_;
  Tally recent_;
  bool in_burst_ = false;
  std::optional<TimePoint> reverse_loss_at_;

  Seconds usual_round_trip_{};
  Seconds round_trip_spread_{};
  // The least of this period, and of the one before.
  std::array<Seconds, 2> least_round_trips_{Seconds::max(), Seconds::max()};
  TimePoint period_ends_at_;
  // The round trips in a row that have met a queue.
  std::size_t queued_ = 0;
  TimePoint queued_since_;

  Seconds pause_{};
  TimePoint paused_until_ = TimePoint::min();
};

}  // namespace tickwire::detail
