#include "output/recording_report.hpp"

#include <spdlog/logger.h>

#include "cli/command_line.hpp"
#include "output/standard_output.hpp"

namespace tickwire::detail {

void RecordingReport::note_damage() {
  for (const RecordingDamage& damage : playback_.take_damage()) {
    if (std::exchange(last_damage_, damage.message) == damage.message) continue;
    flush_output();
    log_->error("{}", damage.message);
  }
}

void RecordingReport::note_end() {
  note_damage();
  flush_output();
  if (const auto cut = playback_.file().cut_short()) log_->warn("{}", *cut);
}

void RecordingReport::seek_exactly(std::uint64_t tick) {
  playback_.seek(tick);
  const std::uint64_t reached = playback_.tick();
  if (reached == tick) return;
  const bool goes_on = reached > tick || playback_.step();
  for (const RecordingDamage& damage : playback_.take_damage()) {
    if (!damage.ticks_lost) continue;
    throw Error(fmt::format("tick {} cannot be played: {}", tick, damage.message));
  }
  const std::string& name = playback_.file().name();
  if (reached > tick) {
    throw Error(fmt::format("{}: there is no tick {}; the first is {}", name, tick, reached));
  }
  if (!goes_on) {
    throw Error(fmt::format("{}: there is no tick {}; the last is {}{}", name, tick, reached,
                            playback_.file().cut_short() ? ", where the file is cut short" : ""));
  }
  throw Error(fmt::format("{}: there is no tick {}; it goes from tick {} to tick {}", name, tick,
                          reached, playback_.tick()));
}

int RecordingReport::exit_status() const { return last_damage_.empty() ? exit_done : exit_failed; }

std::string ending_text(const v1::Close& close) {
  if (close.code() == v1::Close::CODE_FAILED) return "the game failed: " + close.reason();
  if (close.code() == v1::Close::CODE_FINISHED) {
    return close.reason().empty() ? "finished" : "finished: " + close.reason();
  }
  return close.reason().empty() ? "closed" : close.reason();
}

}  // namespace tickwire::detail
