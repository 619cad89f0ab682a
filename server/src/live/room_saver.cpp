#include "live/room_saver.hpp"

#include <spdlog/logger.h>

#include <algorithm>

#include "recording/save/save_file.hpp"
#include "tickwire/detail/thrown_text.hpp"

namespace tickwire::detail {

RoomSaver::RoomSaver(std::unique_ptr<SaveSlot> slot, const RoomOptions& options, const Game& game,
                     Logger log)
    : slot_(std::move(slot)),
      game_(game),
      path_(options.save),
      log_(std::move(log)),
      interval_(static_cast<std::uint64_t>(
          std::clamp(options.save_interval.count() * options.tick_rate, 1.0, 1e18))),
      saved_tick_(game.room().tick()) {
  const CapturedSave trial(game.room().registry(), game.schema(), {});
}

bool RoomSaver::due(std::uint64_t tick) const {
  return tick - saved_tick_ >= interval_ &&
         (!last_.valid() || last_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout);
}

void RoomSaver::save(std::string room, const std::optional<std::string>& obstacle) {
  saved_tick_ = game_.room().tick();
  // Shared, so that the copy is freed as soon as it is written.
  const auto captured = std::make_shared<std::optional<CapturedSave>>();
  Outcome failure;
  try {
    if (obstacle) throw Error(*obstacle);
    captured->emplace(game_.room().registry(), game_.schema(), std::move(room));
  } catch (...) {
    failure = path_ + ": " + thrown_text();
  }
  const auto write = [this, tick = saved_tick_, captured, failure]() -> Outcome {
    try {
      if (*captured) slot_->write(std::exchange(*captured, std::nullopt)->encode());
      return report(tick, failure);
    } catch (...) {
      return report(tick, thrown_text());
    }
  };
  wait_for_disk();
  try {
    last_ = std::async(std::launch::async, write);
  } catch (const std::system_error&) {
    // A process that can make no more threads should still not lose its room.
    last_ = std::async(std::launch::deferred, write);
    wait_for_disk();
  }
}

RoomSaver::Outcome RoomSaver::report(std::uint64_t tick, Outcome failure) {
  failing_ = failure.has_value();
  if (failure) {
    ++failures_;
    log_->error("tick {} was not saved: {}", tick, *failure);
  } else {
    log_->debug("saved tick {} to {}", tick, path_);
  }
  return failure;
}

void RoomSaver::wait_for_disk() const {
  if (last_.valid()) last_.wait();
}

std::optional<std::string> RoomSaver::finish() {
  const Outcome failure = last_.valid() ? last_.get() : std::nullopt;
  slot_.reset();
  return failure;
}

}  // namespace tickwire::detail
