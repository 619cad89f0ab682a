#pragma once

#include <cstdint>
#include <string>

#include "cli/logging.hpp"
#include "recording/playback/playback.hpp"

namespace tickwire::detail {

/// Tells the user what is wrong with a recording, and keeps the exit status that follows from it.
class RecordingReport {
 public:
  RecordingReport(Playback& playback, Logger log) : playback_(playback), log_(std::move(log)) {}

  /// Logs the damage that the playback has passed since the last call.
  void note_damage();
  /// Call it at the end of the file. Logs the damage there, and says if the file was cut short.
  void note_end();
  /// Throws, with the reason, if the playback cannot come to exactly this tick.
  void seek_exactly(std::uint64_t tick);
  /// Damage fails. A file that was only cut short does not.
  int exit_status() const;

 private:
  Playback& playback_;
  Logger log_;
  // Two seeks can pass the same damage.
  std::string last_damage_;
};

/// How the room or the client's connection ended, for a person.
std::string ending_text(const v1::Close& close);

}  // namespace tickwire::detail
