// The half of a hosted room that decides when to tick.
#include <spdlog/logger.h>

#include <algorithm>
#include <utility>

#include "hosted_room.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds room_check_interval{250};
constexpr std::chrono::seconds figures_interval{1};
constexpr std::chrono::milliseconds shortest_held_wait{2};
// A feed without a pace runs ticks for this long, before the sockets and other rooms get a turn.
constexpr std::chrono::milliseconds longest_unpaced_turn{1};

}  // namespace

// A room that is running has its next turn set already.
void HostedRoom::wake() {
  if (phase_ != Phase::held && phase_ != Phase::draining) return;
  if (std::exchange(wake_is_posted_, true)) return;
  post([this] {
    wake_is_posted_ = false;
    turn();
  });
}

void HostedRoom::turn() {
  if (phase_ == Phase::starting || phase_ == Phase::closed) return;
  const TimePoint begun = Clock::now();
  for (TimePoint now = begun; phase_ != Phase::draining; now = Clock::now()) {
    if (request_ != Request::none || feed_->ended()) {
      begin_draining();
      break;
    }
    const std::optional<double> pace = feed_->pace();
    pacer_.set_rate(pace, now);
    if (phase_ == Phase::running) {
      // Sockets get as much time as a tick does, so neither a flood nor an overload starves the
      // other. A timer that is already due still lets those that are ready go first.
      const bool yields = (std::exchange(backlog_, false) && now < sockets_until_) ||
                          (now != begun && (pace || now - begun > longest_unpaced_turn));
      if (yields || now < pacer_.due()) return run_at(turn_timer_, pacer_.due(), &HostedRoom::turn);
    }
    if (!feed_->ready()) return hold(now);
    if (phase_ == Phase::held) {
      set_phase(Phase::running);
      pacer_.restart(now);
    }
    tick();
  }
  check_drained();
}

// Messages and drained sockets wake it at once. A disk that has caught up gives no sign, so the
// feed is also asked again, ever more rarely.
void HostedRoom::hold(TimePoint now) {
  if (phase_ != Phase::held) {
    set_phase(Phase::held);
    held_since_ = now;
  }
  const Clock::duration wait = shortest_held_wait + (now - held_since_) / 4;
  run_at(turn_timer_, now + std::min<Clock::duration>(wait, room_check_interval),
         &HostedRoom::turn);
}

void HostedRoom::tick() {
  const TimePoint begin = Clock::now();
  const Clock::duration lost = pacer_.begin_tick(begin);
  feed_->tick();
  flush();
  const TimePoint end = Clock::now();
  sockets_until_ = end + (end - begin);
  monitor_.note_tick(begin, end, lost);
  if (context_.after_tick) context_.after_tick();
}

void HostedRoom::flush() {
  for (const auto& connection : connections_) connection->flush();
}

// The limits go by the time of the check before, since which the sockets have had their turn.
// Otherwise a long tick would pass for silence from the clients.
void HostedRoom::check_time() {
  const TimePoint now = Clock::now();
  const TimePoint then = std::exchange(checked_at_, now);
  run_at(check_timer_, now + room_check_interval, &HostedRoom::check_time);
  monitor_.note_life(now);
  for (const auto& connection : connections_) connection->check_time(then);
  std::erase_if(connections_, [](const auto& connection) { return connection->closed(); });
  if (now >= figures_at_) {
    figures_at_ = now + figures_interval;
    monitor_.note_figures(feed_->figures());
  }
  if (!idle_time_ || open_connections_ > 0 || then - occupied_at_ <= *idle_time_) return;
  if (phase_ == Phase::draining) return;
  log_->info("closing, since it has no clients");
  // In one step, so that a client who comes meanwhile opens the room again.
  begin_draining();
  check_drained();
}

}  // namespace tickwire::detail
