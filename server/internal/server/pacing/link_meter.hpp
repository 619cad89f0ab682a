#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "ecs/fetch_early.hpp"
#include "server/pacing/link_load.hpp"

namespace tickwire::v1 {
class Report;
}

namespace tickwire::detail {

/// Measures the way to one client by when it says that its ticks have come. That sees through
/// proxies and routers, which take a socket's bytes at once and then sit on them.
///
/// Whatever the client says, the meter's memory is bounded and its figures are finite.
class LinkMeter {
 public:
  /// The client waits up to `report_interval` before it reports a tick.
  LinkMeter(Seconds report_interval, TimePoint welcomed_at)
      : report_interval_(report_interval), welcomed_at_(welcomed_at) {}

  Seconds report_interval() const { return report_interval_; }

  /// Starts to fetch what `note_sent` needs.
  void fetch() const {
    if (!on_the_way_.empty()) fetch_early(&on_the_way_.back() + 1);
  }
  void note_sent(std::uint64_t ticks, std::uint64_t bytes, TimePoint now);
  /// Throws if the client claims a tick that it was not sent.
  void note_report(const v1::Report& report, TimePoint now);
  /// The transport's count of lost packets. A tick that waits for one to be sent again is late
  /// whatever its size, so for a while after that count has grown, single late ticks prove nothing.
  void note_losses(std::uint64_t count, TimePoint now);

  /// How many ticks the client has reported.
  std::uint64_t reported() const { return reported_; }
  bool all_reported() const { return on_the_way_.empty(); }
  /// The quickest of late, so it leaves out the time in queues. Zero until it is known.
  Seconds round_trip() const;
  /// How old a tick is when the client takes it.
  Seconds delay(TimePoint now) const;
  /// For how long the oldest unreported tick has been held up, at least.
  Seconds wait(TimePoint now) const;
  LinkLoad load(TimePoint now) const;

 private:
  struct Sent {
    /// The count of all the ticks up to it.
    std::uint64_t ticks;
    std::uint64_t bytes;
    TimePoint at;
    /// All before it had been reported, so it has met no queue.
    bool alone;
  };
  /// What one report has said.
  struct Delivery {
    /// On the server's clock, and later by the way back.
    TimePoint arrived_at;
    double bytes;
    /// The time that the link spent on those.
    Seconds busy;
    double peak_rate;
    Seconds round_trip;
  };

  /// How long the link has worked, by `now`, on what was sent at `sent_at`.
  Seconds time_in_service(TimePoint sent_at, TimePoint now) const;
  void lower_base(Seconds round_trip) { base_ = std::min(base_.value_or(round_trip), round_trip); }
  void follow_longer_way(Seconds round_trip);
  double recent_rate(TimePoint now) const;
  LinkLoad lossy_load(TimePoint now) const;

  Seconds report_interval_;
  TimePoint welcomed_at_;
  std::uint64_t sent_ = 0;
  std::uint64_t reported_ = 0;
  std::deque<Sent> on_the_way_;
  std::uint64_t bytes_on_the_way_ = 0;
  // Those of about the last second, and always the last one.
  std::deque<Delivery> deliveries_;
  // The round trip of the empty link. It rises only on proof, or a queue that grows slowly would
  // pass for a longer way.
  std::optional<Seconds> base_;
  // The round trips of the client's last few pings.
  std::deque<Seconds> pings_;
  // From the sending of the last reported tick to its report.
  Seconds last_age_{};
  std::uint64_t losses_ = 0;
  TimePoint lossy_until_ = TimePoint::min();
};

}  // namespace tickwire::detail
