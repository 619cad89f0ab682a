// What the readers that get only some of a source's ticks have in common.
//
// A stride is a power of two, and is due at the ticks that are its multiples. So its readers all
// need the same deltas, from the same baselines. A channel has a baseline at a stride only while
// one of those readers gets it, so there are six at most, whatever the readers do.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>

#include "replication/send/section_cache.hpp"
#include "replication/state/sampling.hpp"
#include "replication/thin/baselines.hpp"

namespace tickwire::detail {

/// The baselines of one stride, and their bytes.
class Stride {
 public:
  Stride(const WireSchema& schema, const Executor& executor, Workers* workers)
      : departures_(schema),
        baselines_(schema, departures_, workers),
        cache_(departures_, executor, {}) {
    departures_.begin_tick(true);
  }

  /// Says what the checksums of this tick go by.
  void begin_round(std::uint64_t number, std::uint32_t checksum_interval);
  /// Forgets the tick's bytes, and the baselines that nobody followed in it.
  void end_round();

  /// As for Baselines. A reader says that it `wants` its format before any catches up.
  Channel& follow(Channel& original) { return baselines_.follow(original.key, original); }
  void follow(Channel& baseline, Channel& original) { baselines_.follow(baseline, original); }
  Channel& seed(const Channel& like, int shift) { return baselines_.seed(like.key, like, shift); }
  void wants(Format format) { round_.formats[format] = true; }
  void catch_up() { baselines_.catch_up(round_); }

  Departures& departures() { return departures_; }
  SectionCache& cache() { return cache_; }
  const Channels& channels() const { return baselines_.channels(); }

 private:
  Departures departures_;
  Baselines baselines_;
  SectionCache cache_;
  Baselines::Round round_;
};

class Strides {
 public:
  /// `executor` encodes large groups whole, and `workers` help with the deltas.
  Strides(WireSchema schema, Executor executor, std::uint32_t checksum_interval, std::uint64_t tick,
          Workers* workers = nullptr)
      : schema_(std::move(schema)),
        executor_(std::move(executor)),
        workers_(workers),
        checksum_interval_(checksum_interval),
        tick_(tick),
        previous_(tick) {}

  /// Call it whenever the source has gone on to another tick.
  void begin_tick(std::uint64_t tick);
  /// It is also due if the source, which may be thinned itself, has passed over a multiple.
  bool is_due(std::uint32_t stride) const {
    return stride == 1 || tick_ / stride != previous_ / stride;
  }
  /// Of a stride from 2 up that is due.
  Stride& at(std::uint32_t stride);
  /// One that nobody shares, for a delta that is out of turn.
  std::unique_ptr<Stride> make_private() const;

  /// How many entities all the baselines hold.
  std::size_t copied_entities() const;

 private:
  void begin_round(Stride& shared, std::uint32_t stride) const;

  WireSchema schema_;
  Executor executor_;
  Workers* workers_;
  std::uint32_t checksum_interval_;
  std::uint64_t tick_;
  std::uint64_t previous_;
  // By the stride's logarithm. Each is made when it is first used.
  std::array<std::unique_ptr<Stride>, std::bit_width(longest_stride)> strides_;
};

}  // namespace tickwire::detail
