#pragma once

#include <cstdint>

#include "replication/thin/baselines.hpp"

namespace tickwire::detail {

/// A copy of every cell that a client can get, for those who see it from afar. Entities and their
/// parts come and go there at once, and the values of components are sampled.
///
/// It does not wait for a reader, or the age of its values would tell that somebody else is about.
class FarCells {
 public:
  /// `departures` are those of the originals.
  FarCells(const WireSchema& schema, Departures& departures, std::uint64_t period,
           std::uint32_t checksum_interval, Workers& workers);

  /// Call it once the room's channels and its excerpts have had their update for `tick`. The `last`
  /// tick is always sampled.
  void update(std::uint64_t tick, bool last, const Channels& room, const Channels& excerpts,
              Formats formats);

  std::uint64_t period() const { return period_; }
  /// Whether the copies have this tick's values.
  bool sampled() const { return sampled_; }
  /// Of a channel that has a cell, and is public or an excerpt.
  Channel& copy_of(const Channel& original) const;

 private:
  Baselines copies_;
  std::uint64_t period_;
  std::uint32_t checksum_interval_;
  bool started_ = false;
  bool sampled_ = false;
};

}  // namespace tickwire::detail
