#include "server/pacing/link_pacer.hpp"

#include <utility>

#include "game/settings.hpp"

namespace tickwire::detail {
namespace {

using namespace std::chrono_literals;

// Each report costs the server a read. Figures for a game or an operator need few of them.
constexpr Seconds idle_report_interval = 500ms;
// How far a client may run ahead of its budget, in a room with no limit on lag.
constexpr Seconds budget_slack = 500ms;
constexpr std::chrono::seconds loss_check_interval{5};
constexpr int most_strikes = 3;

Seconds report_interval_for(std::optional<Seconds> lag_limit) {
  if (!lag_limit) return idle_report_interval;
  return std::clamp<Seconds>(*lag_limit / 10, 20ms, idle_report_interval);
}

}  // namespace

std::optional<Seconds> checked_lag_limit(Seconds lag) {
  if (lag.count() == 0) return std::nullopt;
  if (lag.count() >= 0.05 && lag <= longest_lag_limit) return lag;
  throw OptionError("the limit on lag must be from 0.05 to 3600 seconds, or 0 for none");
}

LinkPacer::LinkPacer(std::optional<Seconds> lag_limit, TimePoint welcomed_at)
    : lag_limit_(lag_limit), meter_(report_interval_for(lag_limit), welcomed_at) {}

std::chrono::milliseconds LinkPacer::report_interval() const {
  return std::chrono::round<std::chrono::milliseconds>(meter_.report_interval());
}

void LinkPacer::begin_tick(TimePoint now, Seconds tick_time, std::uint64_t sent_bytes, bool due) {
  budget_.charge(sent_bytes, now);
  situation_ = {now, tick_time, lag_limit_.value_or(budget_slack), budget_.load()};
  if (!limits()) {
    strikes_ = 0;
    return;
  }
  if (lag_limit_) situation_.load = situation_.load.with(meter_.load(now));
  control_.relax_if_possible(situation_);
  if (!due) return;
  control_.thin_if_needed(situation_);
  // A link that has stalled may yet bring every event, and the queue's cap bounds that wait.
  const bool works = std::exchange(reported_at_strike_, meter_.reported()) != meter_.reported() ||
                     budget_.load().wait > situation_.limit;
  if (!control_.is_too_thin(situation_)) {
    strikes_ = 0;
  } else if (works && is_over_limit()) {
    strikes_ = std::min(strikes_ + 1, most_strikes);
  }
}

bool LinkPacer::wants_losses(TimePoint now) {
  if (!lag_limit_ || (now < losses_due_at_ && meter_.wait(now) <= *lag_limit_ / 8)) return false;
  losses_due_at_ = now + loss_check_interval;
  return true;
}

void LinkPacer::note_delta(std::uint32_t stride, std::uint64_t bytes) {
  if (limits()) control_.note_delta(stride, bytes, situation_);
}

bool LinkPacer::is_hopeless() const { return strikes_ == most_strikes && is_over_limit(); }

bool LinkPacer::has_drained() const {
  return (!lag_limit_ || meter_.all_reported()) && budget_.load().wait == Seconds();
}

}  // namespace tickwire::detail
