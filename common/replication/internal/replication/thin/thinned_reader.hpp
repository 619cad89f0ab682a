#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "replication/send/held_groups.hpp"
#include "replication/thin/strides.hpp"

namespace tickwire::detail {

/// The state of a reader that gets only some ticks. In each of them it has the groups of a *view*,
/// which is what it would hold if it got them all, under the same numbers.
///
/// It holds nothing that must be given back, so it can be dropped at any time.
class ThinnedReader {
 public:
  /// It has just been written the view's delta. `stride` is from 2 up, and due.
  ThinnedReader(const HeldGroups& view, Strides& strides, std::uint32_t stride, TickWriter& out);

  std::uint32_t stride() const { return stride_; }

  /// Call it in every later tick, for all the readers of `strides` before any is written to.
  void prepare(const HeldGroups& view, Strides& strides, Format format);
  /// Begins the tick in `out`, and adds all that has changed since its last one. It then goes on
  /// at the stride `next`, which is due. With 1, it is now a reader of the view itself.
  /// If its own stride is not due, this costs a copy of all that it sees.
  void write_delta(const DeltaHead& head, const HeldGroups& view, Strides& strides,
                   std::uint32_t next, TickWriter& out);

 private:
  void follow(const HeldGroups& view, Stride& shared, Format format);
  void move_to_private(Stride& own);
  void change_over(const HeldGroups& from, const HeldGroups& view, Stride& shared, int shift,
                   TickWriter& out);

  std::uint32_t stride_;
  HeldGroups held_;
  // The entities that the view has seen destroyed since the reader's last tick. A baseline cannot
  // know that, since they may have died in another group, or out of this reader's sight.
  std::vector<EntityId> deaths_;
};

}  // namespace tickwire::detail
