#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "replication/send/held_groups.hpp"

namespace tickwire::detail {

class FarCells;

/// Chooses the groups that one reader receives. Call one of the two `update` functions, always the
/// same, once after each update of the channels.
class Subscription {
 public:
  /// It takes the channels that `viewer` sees, under their own numbers.
  void update(const Channels& channels, const Viewer& viewer);
  /// It takes those of the public `channels`, and of the `excerpts` that it is `granted`, which are
  /// in the viewer's cells. It numbers them itself, so the numbers tell nothing of the others.
  /// With `far_cells`, it takes the copies there for the cells that are not near the viewer.
  void update(const Channels& channels, const Viewer& viewer, const Channels& excerpts,
              std::span<const Member> granted, const FarCells* far_cells = nullptr);

  const HeldGroups& held() const { return held_; }

 private:
  /// Returns whether the channels may have changed.
  bool begin_tick(std::uint64_t version, const Viewer& viewer, std::span<const Member> granted);
  void keep_seen();
  void take(std::vector<Channel*> channels, const FarCells* far_cells);
  void sort_by_distance(const FarCells& far_cells);

  std::uint64_t version_ = ~std::uint64_t{0};
  Viewer viewer_;
  boost::container::small_vector<Member, 2> granted_;
  // Set if it numbers the groups itself.
  std::optional<GroupNumbers> numbers_;
  HeldGroups held_;
  // Those of the originals that it holds, in order.
  std::vector<Serial> serials_;
  // Some cell has become far, and stays as it is until the next sample.
  bool awaits_sample_ = false;
};

}  // namespace tickwire::detail
