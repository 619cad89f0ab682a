#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickwire/audience.hpp"
#include "tickwire/client_state.hpp"
#include "tickwire/memory_limit.hpp"
#include "tickwire/mirror.hpp"
#include "tickwire/tick_range.hpp"

namespace tickwire {

struct ReplayOptions {
  /// Shows only what this player was sent: its name, or `#` and its number.
  std::string player;
  /// The call that meets a part of the file that needs more memory than this throws.
  std::size_t memory_limit = default_memory_limit;
};

/// A mirror of a recording, as far as the file went when it was opened. It starts empty, so that
/// hooks can be added, and changes only inside `poll`, `advance`, `step` and `seek`. Use it from
/// one thread at a time.
class Replay : public Mirror {
 public:
  /// Throws if the file is no recording of this game, has no whole tick or lacks the player.
  Replay(const Schema& schema, const std::filesystem::path& file,
         const ReplayOptions& options = {});
  ~Replay();

  /// Applies the ticks that have come due by the clock; the first call applies the first. Time past
  /// a quarter of a second between two calls is not made up for. Returns false at the end.
  bool poll();
  /// Like `poll`, by the caller's own clock.
  bool advance(std::chrono::duration<double> elapsed);
  /// Applies the next tick, paused or not. Returns false if there is none.
  bool step();
  /// Jumps either way: to the last tick at or before `tick` that it has, or else to the first.
  /// Hooks run for exactly the difference, and events only for the tick that it comes to.
  void seek(std::uint64_t tick);

  /// While it is paused, no time passes for `poll` and `advance`.
  void pause(bool paused = true);
  bool paused() const;
  /// 1 is real time. Throws unless it is from 0.001 to 1,000,000.
  void set_speed(double speed);
  double speed() const;

  /// The first and the last tick that it can show.
  TickRange recorded_ticks() const;
  /// A time, in ticks, to interpolate at. It moves smoothly, up to one `stride` behind `tick`.
  /// In a player's own recording of a room with far cells, it is also behind by their period.
  double render_time() const;
  /// How the recording ends, once the replay has come to its end. A file that was cut has none.
  std::optional<CloseReason> close_reason() const;
  /// A line if the file was cut short, and one for each damaged stretch that was passed over.
  const std::vector<std::string>& problems() const;

  /// Whose view this is. Nothing for a spectator's.
  std::optional<PlayerId> player() const;
  /// That player's own entity, while the mirror has it.
  std::optional<ConstEntity> entity() const;
  /// Runs for each of that player's commands that was rejected, after that tick's other hooks.
  Hook on_rejected(std::function<void(std::uint64_t command, std::string_view reason)> fn);

 private:
  struct State;

  void show();
  void end_frame();

  std::unique_ptr<State> state_;
};

}  // namespace tickwire
