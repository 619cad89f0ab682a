#pragma once

#include <cstdint>
#include <vector>

#include "tickwire/detail/sparse_index.hpp"
#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

class Pool;
struct PoolChanges;

/// What may have changed in one pool since its last report. The lists have a twin that holds that
/// report, and the two trade places, so a steady world allocates nothing.
class WriteMarks {
 public:
  explicit WriteMarks(Pool& pool) : pool_(&pool) {}

  /// With its first change after a report, the pool adds itself to `touched_pools`.
  void track(bool on, std::vector<Pool*>& touched_pools);
  bool tracked() const { return tracked_; }
  /// Whether a write needs a mark: it is tracked, and not all of it is marked already.
  bool wanted() const { return wanted_; }
  bool touched() const { return touched_; }

  /// For an entity that has no mark. `entry` is its entry in the pool's index.
  void add(std::uint32_t index, std::uint32_t& entry);
  void add_all();
  void note_added(EntityId id);
  void note_removed(EntityId id);
  /// Reports the marks, and clears them here and in `index`.
  PoolChanges take(SparseIndex& index);

 private:
  struct Lists {
    bool all = false;
    std::vector<std::uint32_t> written;
    std::vector<EntityId> added;
    std::vector<EntityId> removed;
  };

  void touch();

  bool wanted_ = false;
  bool tracked_ = false;
  bool touched_ = false;
  Pool* pool_;
  std::vector<Pool*>* touched_pools_ = nullptr;
  Lists current_;
  Lists reported_;
};

}  // namespace tickwire::detail
