#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tickwire/detail/sparse_index.hpp"
#include "tickwire/entity_id.hpp"

namespace tickwire::detail {

class Pool;
struct PoolChanges;
struct PoolFollower;

/// Past this share, reading a whole pool in order is no slower than following a list.
constexpr bool is_most_of(std::size_t count, std::size_t pool_size) {
  return count > 16 + pool_size / 3;
}

/// What may have changed in one pool since its last report. The lists have a twin that holds that
/// report, and the two trade places, so a steady world allocates nothing.
class WriteMarks {
 public:
  explicit WriteMarks(Pool& pool) : pool_(&pool) {}
  WriteMarks(const WriteMarks&) = delete;
  WriteMarks& operator=(const WriteMarks&) = delete;
  ~WriteMarks();

  /// With its first change after a report, the pool adds itself to `touched_pools`.
  void track(bool on, std::vector<Pool*>& touched_pools);
  void follow(PoolFollower& follower, bool on);
  bool followed() const { return !followers_.empty(); }
  /// Whether it is tracked or followed.
  bool heeded() const { return heeded_; }
  /// Whether a write needs a mark: it is heeded, and not all of it is marked already.
  bool wanted() const { return wanted_; }
  bool touched() const { return touched_; }

  /// For an entity that has no mark. `entry` is its entry in the pool's index.
  void add(std::uint32_t index, std::uint32_t& entry);
  void add_all();
  void note_added(EntityId id);
  void note_removed(EntityId id);
  /// Makes the followers look again at their next question.
  void wake_followers() const;
  /// A mark is made before its write, so followers get it again unless the writes are `done`.
  enum class Writes { done, may_follow };
  /// Gives the marks to the followers, and clears them in `index`. The next report still has them.
  void hand_over(SparseIndex& index, Writes writes);
  /// Reports the marks, and clears them here and in `index`. Followers must have had them first.
  PoolChanges take(SparseIndex& index);

 private:
  struct Lists {
    bool all = false;
    std::vector<std::uint32_t> written;
    std::vector<EntityId> added;
    std::vector<EntityId> removed;
  };

  void refresh_flags();
  void touch();
  void note_turnover(EntityId id, std::vector<EntityId>& list);
  void take_back();

  bool wanted_ = false;
  bool heeded_ = false;
  bool tracked_ = false;
  bool touched_ = false;
  bool handed_all_ = false;
  Pool* pool_;
  std::vector<Pool*>* touched_pools_ = nullptr;
  Lists current_;
  Lists reported_;
  std::vector<PoolFollower*> followers_;
  // What was handed over since the last report. It can repeat.
  std::vector<std::uint32_t> handed_;
};

}  // namespace tickwire::detail
