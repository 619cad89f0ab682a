// A baseline is a copy of a channel that catches up with it only now and then. It is a channel
// itself, whose delta leads from one of those moments to the next.
//
// It has its entities in the same slots as its original, so a reader can change over between the
// two for the price of the steps.
#pragma once

#include <cstdint>
#include <vector>

#include "replication/send/channels.hpp"
#include "replication/send/delta_encoder.hpp"

namespace tickwire::detail {

/// In each round: `begin_round`, then `follow` some channels, then `catch_up`.
class Baselines {
 public:
  struct Round {
    Formats formats;
    /// Each baseline that changes has a checksum once in `checksum_interval` of these.
    std::uint64_t number = 0;
    std::uint32_t checksum_interval = 1;
    /// If not, the components that stay keep their values.
    bool takes_values = true;
    /// Only if there is a round in every tick. Otherwise those who are destroyed merely depart.
    bool tells_deaths = false;
  };

  /// `workers` may be null.
  Baselines(const WireSchema& schema, Departures& departures, Workers* workers)
      : departures_(departures),
        channels_(schema, departures),
        encoder_(schema),
        workers_(workers) {}

  const Channels& channels() const { return channels_; }

  /// Forgets the last round's bytes, and closes the baselines that it emptied. It also closes those
  /// that it did not follow, unless it `keeps_all`.
  void begin_round(bool keeps_all);
  /// Finds or opens the baseline with this key. The next `catch_up` makes it equal to `original`,
  /// unless that has been done in this round.
  Channel& follow(const GroupKey& key, Channel& original);
  /// The same, for one that is known.
  void follow(Channel& baseline, Channel& original);
  /// Unless it has one with that key, opens a baseline as a copy of `like`, with its steps shifted.
  Channel& seed(const GroupKey& key, const Channel& like, int shift);
  void catch_up(const Round& round);

 private:
  class SameSlotRows;
  struct Progress {
    /// Only in a round in which it is followed.
    Channel* original = nullptr;
    /// Of the channel that the versions are of.
    Serial serial = 0;
    ChangeStamps::Version shapes = 0;
    ChangeStamps::Version values = 0;
    /// The slots whose shape may differ, while it catches up.
    std::vector<Slot> reshaped;
  };

  Channel& open(const GroupKey& key);
  Progress& progress_of(const Channel& baseline) { return progress_[baseline.group.id()]; }
  void release_leavers(Channel& baseline, bool tells_deaths);
  void match_shapes(Channel& baseline);
  void admit(Channel& baseline, Slot slot);
  void mark_values(Channel& baseline);

  Departures& departures_;
  Channels channels_;
  DeltaEncoder encoder_;
  Workers* workers_;
  // By the number of the baseline.
  std::vector<Progress> progress_;
  // Those that this round follows. The first `caught_up_` have caught up.
  std::vector<Channel*> followed_;
  std::size_t caught_up_ = 0;
};

}  // namespace tickwire::detail
