#include "replication/thin/far_cells.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

GroupKey key_from_afar(GroupKey key) {
  key.add(from_afar);
  return key;
}

}  // namespace

FarCells::FarCells(const WireSchema& schema, Departures& departures, std::uint64_t period,
                   std::uint32_t checksum_interval, Workers& workers)
    : copies_(schema, departures, &workers),
      period_(period),
      checksum_interval_(
          static_cast<std::uint32_t>(std::max<std::uint64_t>(checksum_interval / period, 1))) {}

void FarCells::update(std::uint64_t tick, bool last, const Channels& room, const Channels& excerpts,
                      Formats formats) {
  // A sample follows every cell that there is, so the rest are those of abandoned excerpts.
  copies_.begin_round(!sampled_);
  sampled_ = !std::exchange(started_, true) || last || tick % period_ == 0;
  for (const Channels* originals : {&room, &excerpts}) {
    const auto follow = [&](Channel& original) {
      if (original.key.cell == Cell() || (originals == &room && !original.key.is_public())) return;
      copies_.follow(key_from_afar(original.key), original);
    };
    for (std::size_t id = 0; sampled_ && id < originals->all().size(); ++id) {
      if (Channel* original = originals->all()[id].get()) follow(*original);
    }
    for (Channel* original : originals->active()) {
      if (original->has_turnover || !original->changed.empty()) follow(*original);
    }
  }
  copies_.catch_up({formats, tick / period_, checksum_interval_, sampled_, true});
}

Channel& FarCells::copy_of(const Channel& original) const {
  return *copies_.channels().find(key_from_afar(original.key));
}

}  // namespace tickwire::detail
