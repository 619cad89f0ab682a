#include "live/room_saver.hpp"

#include <spdlog/logger.h>

#include <algorithm>
#include <filesystem>

#include "recording/save/save_file.hpp"

namespace tickwire::detail {

RoomSaver::RoomSaver(const RoomOptions& options, const Game& game, Logger log)
    : path_(options.save), log_(std::move(log)), saved_tick_(game.room().tick()) {
  if (!(options.save_interval.count() > 0)) throw OptionError("the save interval must be above 0");
  interval_ = static_cast<std::uint64_t>(
      std::clamp(options.save_interval.count() * options.tick_rate, 1.0, 1e18));
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(fs::absolute(path_).parent_path(), error)) {
    throw Error(path_ + ": cannot save there, because its folder does not exist");
  }
  if (!options.record.empty() && fs::weakly_canonical(fs::absolute(options.record), error) ==
                                     fs::weakly_canonical(fs::absolute(path_), error)) {
    throw OptionError(path_ + ": one file cannot be both the save and the recording");
  }
  const CapturedSave trial(game.room().registry(), game.schema(), {});
}

bool RoomSaver::due(std::uint64_t tick) const {
  return tick - saved_tick_ >= interval_ &&
         (!last_.valid() || last_.wait_for(std::chrono::seconds(0)) == std::future_status::ready);
}

void RoomSaver::save(const Game& game, std::string room) {
  saved_tick_ = game.room().tick();
  std::optional<CapturedSave> captured;
  std::optional<std::string> failure;
  try {
    captured.emplace(game.room().registry(), game.schema(), std::move(room));
  } catch (const std::exception& error) {
    failure = path_ + ": " + error.what();
  }
  last_ = std::async(std::launch::async,
                     [path = path_, log = log_, tick = saved_tick_, failure,
                      captured = std::move(captured), previous = std::move(last_)]() mutable {
                       if (previous.valid()) previous.get();
                       try {
                         if (captured) std::exchange(captured, std::nullopt)->write(path);
                       } catch (const std::exception& error) {
                         failure = error.what();
                       }
                       if (failure) {
                         log->error("tick {} was not saved: {}", tick, *failure);
                       } else {
                         log->debug("saved tick {} to {}", tick, path);
                       }
                       return failure;
                     });
}

std::optional<std::string> RoomSaver::finish() {
  return last_.valid() ? last_.get() : std::nullopt;
}

}  // namespace tickwire::detail
