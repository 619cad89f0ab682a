#include "server/pacing/link_meter.hpp"

#include <utility>
#include <vector>

#include "tickwire/error.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

using namespace std::chrono_literals;

// Later ticks are added to the last entry.
constexpr std::size_t most_unreported_entries = 512;
constexpr std::size_t most_deliveries = 32;
constexpr std::size_t remembered_pings = 5;
constexpr Seconds delivery_memory = 1s;
// The rate is a mean over so much of the link's work.
constexpr Seconds rate_window = 200ms;
// Until the client has said anything, no tick counts as held up before this has passed.
constexpr Seconds assumed_round_trip = 1s;
constexpr std::chrono::seconds lossy_memory{30};
// On a lossy link, so many reports are remembered at least.
constexpr std::size_t least_lossy_deliveries = 7;
// No clock here is finer.
constexpr Seconds shortest_service = 1us;

}  // namespace

void LinkMeter::note_sent(std::uint64_t ticks, std::uint64_t bytes, TimePoint now) {
  sent_ += ticks;
  bytes_on_the_way_ += bytes;
  if (on_the_way_.size() < most_unreported_entries) {
    on_the_way_.push_back({sent_, bytes, now, on_the_way_.empty()});
  } else {
    on_the_way_.back().ticks = sent_;
    on_the_way_.back().bytes += bytes;
  }
}

void LinkMeter::note_report(const v1::Report& report, TimePoint now) {
  if (report.ticks() > sent_) {
    throw Error("the client reports " + std::to_string(report.ticks()) + " ticks, and was sent " +
                std::to_string(sent_));
  }
  if (report.has_round_trip()) {
    if (pings_.size() == remembered_pings) pings_.pop_front();
    lower_base(pings_.emplace_back(std::chrono::microseconds(report.round_trip())));
  }
  // The welcome went first, so on a link that is full from then on it is all that met no queue.
  const TimePoint heard_at = now - std::chrono::microseconds(report.held());
  if (report.ticks() == 0 && heard_at >= welcomed_at_) lower_base(heard_at - welcomed_at_);
  reported_ = std::max(reported_, report.ticks());
  if (on_the_way_.empty() || on_the_way_.front().ticks > reported_) return;

  const Sent first = on_the_way_.front();
  Sent last = first;
  double bytes = 0;
  for (; !on_the_way_.empty() && on_the_way_.front().ticks <= reported_; on_the_way_.pop_front()) {
    last = on_the_way_.front();
    bytes += static_cast<double>(last.bytes);
    bytes_on_the_way_ -= last.bytes;
  }
  const TimePoint arrived_at = std::max(heard_at, last.at);
  const Seconds round_trip = arrived_at - last.at;
  lower_base(round_trip);
  if (last.alone) follow_longer_way(round_trip);
  last_age_ = now - last.at;
  const Seconds busy = time_in_service(first.at, arrived_at);
  const double of_last =
      static_cast<double>(last.bytes) / time_in_service(last.at, arrived_at).count();
  deliveries_.push_back(
      {arrived_at, bytes, busy, std::max(bytes / busy.count(), of_last), round_trip});
  const std::size_t kept = now < lossy_until_ ? least_lossy_deliveries : 1;
  while (deliveries_.size() > most_deliveries ||
         (deliveries_.size() > kept &&
          arrived_at - deliveries_.front().arrived_at > delivery_memory)) {
    deliveries_.pop_front();
  }
}

void LinkMeter::note_losses(std::uint64_t count, TimePoint now) {
  if (std::exchange(losses_, count) != count) lossy_until_ = now + lossy_memory;
}

// A tick that met no queue may still have been slow because the link is thin. Pings would then wait
// behind such ticks for all sorts of times, where on a longer way they all take the same.
void LinkMeter::follow_longer_way(Seconds round_trip) {
  if (pings_.size() < remembered_pings) return;
  const auto [least, most] = std::ranges::minmax(pings_);
  const Seconds proven = std::min(round_trip, least);
  if (proven - base_.value() > 2 * (most - least)) base_ = proven;
}

Seconds LinkMeter::time_in_service(TimePoint sent_at, TimePoint now) const {
  Seconds time = now - sent_at - base_.value_or(assumed_round_trip);
  if (!deliveries_.empty()) time = std::min<Seconds>(time, now - deliveries_.back().arrived_at);
  return std::max(time, shortest_service);
}

Seconds LinkMeter::round_trip() const {
  std::optional<Seconds> least;
  if (!pings_.empty()) least = std::ranges::min(pings_);
  for (const Delivery& delivery : deliveries_) {
    least = std::min(least.value_or(delivery.round_trip), delivery.round_trip);
  }
  return least.value_or(base_.value_or(Seconds()));
}

Seconds LinkMeter::delay(TimePoint now) const {
  Seconds age = last_age_;
  if (!on_the_way_.empty())
    age = std::max<Seconds>(age, now - on_the_way_.front().at - report_interval_);
  return std::max(age - base_.value_or(Seconds()) / 2, Seconds());
}

// A tick that is overdue counts as if it had just come, which is the best that can be true.
double LinkMeter::recent_rate(TimePoint now) const {
  const auto rate_after = [this](double bytes, Seconds busy) {
    for (auto each = deliveries_.rbegin(); each != deliveries_.rend() && busy < rate_window;
         ++each) {
      bytes += each->bytes;
      busy += each->busy;
    }
    return busy > Seconds() ? std::max(bytes, 1.0) / busy.count() : LinkLoad().rate;
  };
  const double rate = rate_after(0, {});
  if (on_the_way_.empty()) return rate;
  const Sent& next = on_the_way_.front();
  const Seconds overdue = time_in_service(next.at, now) - report_interval_;
  if (overdue <= Seconds()) return rate;
  return std::min(rate, rate_after(static_cast<double>(next.bytes), overdue));
}

Seconds LinkMeter::wait(TimePoint now) const {
  if (on_the_way_.empty()) return {};
  const Seconds age = now - on_the_way_.front().at;
  return std::max(age - base_.value_or(assumed_round_trip) - report_interval_, Seconds());
}

// Ticks come in stalls and rushes. So the rate is a mean of all that it remembers, the peak is that
// of the usual report, and the time to send a packet again twice is no queue.
LinkLoad LinkMeter::lossy_load(TimePoint now) const {
  std::vector<double> rates;
  double bytes = 1;
  Seconds busy{};
  for (const Delivery& each : deliveries_) {
    rates.push_back(each.bytes / each.busy.count());
    bytes += each.bytes;
    busy += each.busy;
  }
  const auto middle = rates.begin() + std::ssize(rates) / 2;
  std::ranges::nth_element(rates, middle);
  const Seconds excused = 2 * base_.value() + report_interval_;
  const Seconds waited = std::max(wait(now) - excused, Seconds());
  LinkLoad load{
      .wait = waited, .backlog = waited, .rate = bytes / busy.count(), .peak_rate = *middle};
  if (on_the_way_.empty()) return load;
  const Sent& next = on_the_way_.front();
  const Seconds overdue = time_in_service(next.at, now) - excused - delivery_memory;
  if (overdue > Seconds())
    load.rate = std::min(load.rate, static_cast<double>(next.bytes) / overdue.count());
  const Seconds needed(static_cast<double>(bytes_on_the_way_) / load.rate);
  load.backlog = std::max(needed - time_in_service(next.at, now) - *base_, waited);
  return load;
}

LinkLoad LinkMeter::load(TimePoint now) const {
  if (now < lossy_until_ && !deliveries_.empty()) return lossy_load(now);
  LinkLoad load{.rate = recent_rate(now)};
  if (!deliveries_.empty()) {
    load.peak_rate = std::ranges::max(deliveries_, {}, &Delivery::peak_rate).peak_rate;
  }
  if (on_the_way_.empty()) return load;
  const Seconds base = base_.value_or(assumed_round_trip);
  const TimePoint oldest = on_the_way_.front().at;
  load.wait = wait(now);
  const Seconds needed(static_cast<double>(bytes_on_the_way_) / load.rate);
  // Only a whole tick is reported, so this is the bound for a link that has stalled.
  const Seconds stalled = time_in_service(oldest, now) - report_interval_;
  load.backlog = std::max({needed - time_in_service(oldest, now) - base, stalled, Seconds()});
  return load;
}

}  // namespace tickwire::detail
