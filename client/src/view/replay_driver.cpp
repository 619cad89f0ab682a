#include "client/view/replay_driver.hpp"

#include <algorithm>

#include "recording/playback/playback_speed.hpp"

namespace tickwire::detail {

ReplayDriver::ReplayDriver(const std::filesystem::path& file, const ReplayOptions& options,
                           std::function<void()> show)
    : playback_(file, options.player, MemoryLimit(options.memory_limit)), show_(std::move(show)) {
  const auto [first, last] = playback_.range();
  range_ = {first, last};
  if (auto cut = playback_.file().cut_short()) problems_.push_back(std::move(*cut));
}

void ReplayDriver::note_damage() {
  for (RecordingDamage& damage : playback_.take_damage()) {
    if (std::ranges::count(problems_, damage.message) != 0) continue;
    problems_.push_back(std::move(damage.message));
  }
}

void ReplayDriver::arrive() {
  stride_ = playback_.changes().stride;
  show_();
}

bool ReplayDriver::step() {
  ended_ = !playback_.step();
  note_damage();
  if (ended_) return false;
  arrive();
  return true;
}

void ReplayDriver::seek(std::uint64_t tick) {
  playback_.seek(tick);
  note_damage();
  ended_ = false;
  due_ = 0;
  arrive();
}

void ReplayDriver::advance(Seconds elapsed) {
  if (!(elapsed.count() >= 0)) throw Error("a replay advances by no less than 0; seek goes back");
  held_ = false;
  if (!playback_.started()) step();
  if (!paused_) due_ += elapsed.count() * playback_.tick_rate() * speed_;
  while (!paused_ && !held_ && !ended_ && take_due_tick(due_)) {
    if (step()) due_ -= stride_ - 1;
  }
  // A hook that paused it has stopped the clock at its own tick.
  if (due_ > 1 || ended_) due_ = 1;
}

ReplayDriver::Seconds ReplayDriver::take_elapsed() {
  const auto now = std::chrono::steady_clock::now();
  const auto elapsed = now - std::exchange(polled_at_, now).value_or(now);
  return std::min<Seconds>(elapsed, std::chrono::milliseconds(250));
}

ReplayDriver::Seconds ReplayDriver::until_due() const {
  return Seconds((1 - due_) / (playback_.tick_rate() * speed_));
}

void ReplayDriver::set_speed(double speed) { speed_ = checked_speed(speed); }

TickTiming ReplayDriver::timing() const {
  return {playback_.tick(), stride_,
          std::max<std::uint64_t>(playback_.file().welcome().far_period(), 1)};
}

double ReplayDriver::render_time() const {
  const double far_delay = ended_ ? 0 : static_cast<double>(timing().far_period - 1);
  const double due = std::clamp(due_, 1.0 - stride_, 1.0);
  return std::max(0.0, static_cast<double>(playback_.tick()) - 1 + due - far_delay);
}

std::optional<CloseReason> ReplayDriver::close_reason() const {
  const auto& ending = playback_.file().ending();
  if (!ended_ || !ending) return std::nullopt;
  const int code = ending->close.code();
  return CloseReason{code > 0 ? static_cast<CloseCode>(code) : CloseCode::unreachable,
                     ending->close.reason()};
}

}  // namespace tickwire::detail
