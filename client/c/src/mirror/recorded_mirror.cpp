#include "mirror/recorded_mirror.hpp"

#include <thread>

#include "c/api/border.hpp"

namespace tickwire::detail {

RecordedMirror::RecordedMirror(const std::filesystem::path& file, const ReplayOptions& options)
    : driver_(file, options, [this] { take(); }) {}

void RecordedMirror::take() {
  const Playback& playback = driver_.playback();
  const ChangeLog& log = playback.changes();
  standpoint().me = log.me.value_or(EntityId());
  standpoint().acked = log.acked.value_or(0);
  try {
    show({playback.state(), log, playback.move().replaced, playback.move().missed_from,
          driver_.timing(), playback.tick_rate()});
  } catch (const Error& error) {
    throw Error(playback.file().name() + ": tick " + std::to_string(log.tick) + ": " +
                error.what());
  }
  if (notices().is_full()) driver_.hold();
}

tw_status RecordedMirror::poll(Reach reach, double seconds) {
  using Seconds = ReplayDriver::Seconds;
  Seconds left(checked_seconds(seconds, "seconds"));
  if (reach == Reach::next) {
    notices().clear();
    driver_.step();
    return end_frame();
  }
  // In short naps, since the driver does not make up for a long time between two polls.
  constexpr Seconds shortest_nap(0.0001);
  constexpr Seconds longest_nap(0.1);
  for (;;) {
    const Seconds elapsed = driver_.take_elapsed();
    const tw_status status = advance(elapsed.count());
    if (status != TW_NONE || left <= Seconds::zero()) return status;
    const Seconds due = driver_.paused() ? longest_nap : driver_.until_due();
    const Seconds nap = std::min(left, std::clamp(due, shortest_nap, longest_nap));
    std::this_thread::sleep_for(nap);
    left -= nap;
  }
}

tw_status RecordedMirror::advance(double seconds) {
  const ReplayDriver::Seconds elapsed(checked_seconds(seconds, "seconds"));
  notices().clear();
  driver_.advance(elapsed);
  return end_frame();
}

void RecordedMirror::seek(std::uint64_t tick) {
  notices().clear();
  driver_.seek(tick);
  end_frame();
}

const WireState* RecordedMirror::whole_state() const {
  return driver_.playback().sound() ? &driver_.playback().state() : nullptr;
}

void RecordedMirror::describe(tw_info& info, Texts& texts) const {
  const Playback& playback = driver_.playback();
  info.state = playback.started() ? TW_CONNECTED : TW_CONNECTING;
  if (driver_.ended()) info.state = TW_CLOSED;
  info.player = playback.player();
  info.first_tick = driver_.range().first;
  info.last_tick = driver_.range().last;
  const std::optional<CloseReason> reason = driver_.close_reason();
  info.close_code = reason ? static_cast<std::int32_t>(reason->code) : 0;
  texts.close_text = reason ? reason->text : "";
  texts.room_name = playback.file().welcome().room();
  texts.problems.clear();
  for (const std::string& line : driver_.problems()) {
    (texts.problems += texts.problems.empty() ? "" : "\n") += line;
  }
}

}  // namespace tickwire::detail
