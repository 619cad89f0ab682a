#include "inspection/served_roster.hpp"

#include <spdlog/logger.h>

#include <filesystem>
#include <utility>

namespace tickwire::detail {
namespace {

// A file that is still being recorded changes all the time.
constexpr std::chrono::seconds rest_between_readings{10};

}  // namespace

const Roster& ServedRoster::known() {
  if (!reader_ && Clock::now() >= due_at_) begin_if_changed();
  return roster_;
}

const Roster& ServedRoster::current() {
  begin_if_changed();
  read_until(Clock::time_point::max());
  return roster_;
}

void ServedRoster::begin_if_changed() try {
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(file_, ignored);
  if (std::exchange(size_, size) != size) reader_.emplace(file_, MemoryLimit());
} catch (const Error& error) {
  log_->warn("cannot list the recording's players: {}", error.what());
}

void ServedRoster::read_until(Clock::time_point until) {
  if (!reader_) return;
  try {
    while (reader_->step()) {
      if (Clock::now() >= until) return;
    }
  } catch (const Error& error) {
    log_->warn("cannot list all of the recording's players: {}", error.what());
  }
  roster_ = reader_->take();
  std::erase_if(roster_, [](const auto& entry) { return entry.second.spans.empty(); });
  reader_.reset();
  due_at_ = Clock::now() + rest_between_readings;
}

}  // namespace tickwire::detail
