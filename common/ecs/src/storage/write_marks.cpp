#include "tickwire/detail/write_marks.hpp"

#include <utility>

#include "storage/pool_follower.hpp"
#include "tickwire/detail/changes.hpp"

namespace tickwire::detail {

WriteMarks::~WriteMarks() {
  for (PoolFollower* follower : followers_) {
    follower->pool = nullptr;
    follower->behind = true;
  }
}

void WriteMarks::refresh_flags() {
  heeded_ = tracked_ || followed();
  wanted_ = heeded_ && !current_.all;
}

void WriteMarks::track(bool on, std::vector<Pool*>& touched_pools) {
  touched_pools_ = &touched_pools;
  tracked_ = on;
  // Marks that were made for followers alone would otherwise hide the next writes.
  if (current_.all || !current_.written.empty()) touch();
  refresh_flags();
}

void WriteMarks::follow(PoolFollower& follower, bool on) {
  on ? followers_.push_back(&follower) : void(std::erase(followers_, &follower));
  refresh_flags();
}

void WriteMarks::wake_followers() const {
  for (PoolFollower* follower : followers_) follower->behind.store(true, std::memory_order_relaxed);
}

void WriteMarks::touch() {
  wake_followers();
  if (touched_ || !tracked_) return;
  touched_pools_->push_back(pool_);
  touched_ = true;
}

void WriteMarks::add(std::uint32_t index, std::uint32_t& entry) {
  if (is_most_of(current_.written.size(), pool_->size())) return add_all();
  touch();
  current_.written.push_back(index);
  entry |= SparseIndex::mark_bit;
}

void WriteMarks::add_all() {
  touch();
  current_.all = true;
  wanted_ = false;
}

void WriteMarks::note_turnover(EntityId id, std::vector<EntityId>& list) {
  touch();
  if (tracked_) list.push_back(id);
  for (PoolFollower* follower : followers_) follower->turnover.add(id.index(), pool_->size());
}

void WriteMarks::note_added(EntityId id) {
  note_turnover(id, current_.added);
  pool_->mark(id.index());
}

void WriteMarks::note_removed(EntityId id) { note_turnover(id, current_.removed); }

void WriteMarks::hand_over(SparseIndex& index, Writes writes) {
  for (PoolFollower* follower : followers_) {
    follower->written.add(current_.all, current_.written, pool_->size());
    PoolFollower::List& early = follower->read_early;
    if (writes == Writes::may_follow) {
      early.add(current_.all, current_.written, pool_->size());
    } else if (early.all || !early.indices.empty()) {
      follower->written.add(early.all, early.indices, pool_->size());
      early.clear();
      follower->behind.store(true, std::memory_order_relaxed);
    }
  }
  for (const std::uint32_t entity : current_.written) index.entry(entity) &= ~SparseIndex::mark_bit;
  if (tracked_) {
    handed_all_ = handed_all_ || current_.all || is_most_of(handed_.size(), pool_->size());
    if (!handed_all_)
      handed_.insert(handed_.end(), current_.written.begin(), current_.written.end());
  }
  current_.all = false;
  current_.written.clear();
  refresh_flags();
}

void WriteMarks::take_back() {
  current_.all |= std::exchange(handed_all_, false);
  for (const std::uint32_t entity : handed_) {
    if (pool_->position(entity) != Pool::none) pool_->mark(entity);
  }
  handed_.clear();
}

PoolChanges WriteMarks::take(SparseIndex& index) {
  take_back();
  std::swap(reported_, current_);
  current_.all = false;
  current_.written.clear();
  current_.added.clear();
  current_.removed.clear();
  touched_ = false;
  refresh_flags();
  // Removal clears an entity's bit, so this drops those that left, and the repeats of any that
  // came back.
  std::vector<std::uint32_t>& written = reported_.written;
  std::size_t kept = 0;
  for (const std::uint32_t entity : written) {
    std::uint32_t& entry = index.entry(entity);
    if ((entry & SparseIndex::mark_bit) != 0) written[kept++] = entity;
    entry &= ~SparseIndex::mark_bit;
  }
  written.resize(reported_.all ? 0 : kept);
  return {pool_, reported_.all, written, reported_.added, reported_.removed};
}

}  // namespace tickwire::detail
