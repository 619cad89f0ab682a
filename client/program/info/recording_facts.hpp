#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "recording/playback/playback.hpp"

namespace tickwire::detail {

/// What playing a whole recording shows about it.
struct RecordingFacts {
  struct Commands {
    std::uint64_t sent = 0;
    std::uint64_t rejected = 0;
  };

  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = 0;
  /// The ticks that could be played, the first state included.
  std::uint64_t ticks = 0;
  /// What the ticks at another rate than the first add to its duration.
  double extra_seconds = 0;
  std::uint64_t first_entities = 0;
  std::uint64_t last_entities = 0;
  std::uint64_t most_entities = 0;
  /// The sum over all ticks.
  std::uint64_t entity_ticks = 0;
  std::uint64_t events = 0;
  Roster players;
  std::map<std::uint32_t, Commands> commands;
  /// Before compression: by component, and the rest by what it is for.
  std::map<std::string, std::uint64_t> component_bytes;
  std::map<std::string, std::uint64_t> other_bytes;
  std::vector<RecordingDamage> damage;
};

/// Plays from the start to the end.
RecordingFacts gather_facts(Playback& playback);

}  // namespace tickwire::detail
