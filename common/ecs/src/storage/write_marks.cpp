#include "tickwire/detail/write_marks.hpp"

#include <utility>

#include "tickwire/detail/changes.hpp"

namespace tickwire::detail {

void WriteMarks::track(bool on, std::vector<Pool*>& touched_pools) {
  touched_pools_ = &touched_pools;
  tracked_ = on;
  wanted_ = on && !current_.all;
}

void WriteMarks::touch() {
  if (touched_) return;
  touched_pools_->push_back(pool_);
  touched_ = true;
}

void WriteMarks::add(std::uint32_t index, std::uint32_t& entry) {
  // Past this share, reading the whole pool in order is no slower than following a list.
  if (current_.written.size() > 16 + pool_->size() / 3) return add_all();
  touch();
  current_.written.push_back(index);
  entry |= SparseIndex::mark_bit;
}

void WriteMarks::add_all() {
  touch();
  current_.all = true;
  wanted_ = false;
}

void WriteMarks::note_added(EntityId id) {
  touch();
  current_.added.push_back(id);
  pool_->mark(id.index());
}

void WriteMarks::note_removed(EntityId id) {
  touch();
  current_.removed.push_back(id);
}

PoolChanges WriteMarks::take(SparseIndex& index) {
  std::swap(reported_, current_);
  current_.all = false;
  current_.written.clear();
  current_.added.clear();
  current_.removed.clear();
  touched_ = false;
  wanted_ = tracked_;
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
