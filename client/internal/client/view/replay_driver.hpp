#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "recording/playback/playback.hpp"
#include "tickwire/detail/change_times.hpp"
#include "tickwire/replay.hpp"

namespace tickwire::detail {

/// Moves through a recording by steps, by seeks or by a clock. It needs no game types. What it
/// shares with Replay has the contract that it has there.
class ReplayDriver {
 public:
  using Seconds = std::chrono::duration<double>;

  /// It calls `show` for each tick that it comes to.
  ReplayDriver(const std::filesystem::path& file, const ReplayOptions& options,
               std::function<void()> show);

  const Playback& playback() const { return playback_; }
  bool step();
  void seek(std::uint64_t tick);
  /// Applies the ticks that come due in this time.
  void advance(Seconds elapsed);
  /// Makes the `advance` that is showing a tick stop there, as if time had.
  void hold() { held_ = true; }
  /// How much time a poll is to pass, if it is made now.
  Seconds take_elapsed();
  /// How much more must pass before the next tick is due, unless it is paused.
  Seconds until_due() const;

  void pause(bool paused) { paused_ = paused; }
  bool paused() const { return paused_; }
  void set_speed(double speed);
  double speed() const { return speed_; }
  bool ended() const { return ended_; }
  TickRange range() const { return range_; }
  TickTiming timing() const;
  double render_time() const;
  std::optional<CloseReason> close_reason() const;
  const std::vector<std::string>& problems() const { return problems_; }

 private:
  void arrive();
  void note_damage();

  Playback playback_;
  std::function<void()> show_;
  TickRange range_;
  std::vector<std::string> problems_;
  std::uint32_t stride_ = 1;
  bool ended_ = false;
  bool paused_ = false;
  bool held_ = false;
  double speed_ = 1;
  // The ticks, and the part of one, that have come due and are not yet applied. A thinned tick
  // is applied ahead of its time, which takes this below 0.
  double due_ = 0;
  std::optional<std::chrono::steady_clock::time_point> polled_at_;
};

}  // namespace tickwire::detail
