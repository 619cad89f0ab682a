#include "tickwire/detail/pool.hpp"

#include <algorithm>
#include <cstdlib>

#include "storage/pool_inline.hpp"
#include "tickwire/detail/changes.hpp"

namespace tickwire::detail {
namespace {

// realloc can grow a large array without copying it or touching its pages again.
bool can_realloc(const ComponentType& type) {
  return type.trivial && type.align <= alignof(std::max_align_t);
}

}  // namespace

Pool::Pool(const ComponentType& type, Key name, std::uint32_t number, std::uint64_t serial)
    : type_(type), name_(std::move(name)), number_(number), serial_(serial) {}

Pool::~Pool() {
  if (!type_.trivial) {
    for (std::uint32_t i = 0; i < entities_.size(); ++i) type_.destroy(at(i));
  }
  if (can_realloc(type_)) {
    std::free(values_);
  } else {
    free_values(type_, values_);
  }
  for (std::byte* chunk : side_) free_values(type_, chunk);
  free_values(type_, spare_);
}

std::size_t Pool::footprint() const {
  return sizeof(Pool) + index_.footprint() + capacity_ * (type_.size + sizeof(std::uint32_t));
}

PoolChanges Pool::take_changes() { return marks_.take(index_); }

void Pool::make_room(bool in_pass) {
  if (!in_pass) return grow(std::max(capacity_ * 2, 4U));
  if (entities_.size() - capacity_ < side_.size() * side_chunk) return;
  if (side_.size() == side_.capacity()) side_.reserve(side_.size() * 2 + 1);
  side_.push_back(allocate_values(type_, side_chunk));
}

void Pool::grow(std::uint32_t capacity) {
  const auto count = static_cast<std::uint32_t>(entities_.size());
  std::byte* values = nullptr;
  std::uint32_t moved = 0;
  if (can_realloc(type_)) {
    values = static_cast<std::byte*>(grow_array(values_, capacity * type_.size));
    moved = std::min(count, capacity_);
  } else {
    values = allocate_values(type_, capacity);
  }
  for (; moved < count; ++moved) relocate_value(type_, values + moved * type_.size, at(moved));
  if (!can_realloc(type_)) free_values(type_, values_);
  for (std::byte* chunk : side_) free_values(type_, chunk);
  side_.clear();
  values_ = values;
  capacity_ = capacity;
}

void* Pool::find_elsewhere(std::uint32_t index) const {
  const std::uint32_t found = position(index);
  return found == none ? nullptr : at(found);
}

void* Pool::side_at(std::uint32_t position) const {
  const std::uint32_t offset = position - capacity_;
  return side_[offset / side_chunk] + offset % side_chunk * type_.size;
}

void Pool::swap_positions(std::uint32_t a, std::uint32_t b) {
  if (a == b) return;
  if (spare_ == nullptr) spare_ = allocate_values(type_, 1);
  relocate_value(type_, spare_, at(a));
  relocate_value(type_, at(a), at(b));
  relocate_value(type_, at(b), spare_);
  const std::uint32_t first = entities_[a];
  place(entities_[b], a);
  place(first, b);
  alignment_.stamp = 0;
}

// The resulting order depends only on the additions and removals, never on the capacity.
void Pool::settle() {
  if (!side_.empty()) {
    grow(std::max({capacity_ * 2, static_cast<std::uint32_t>(entities_.size()), 4U}));
  }
  for (const std::uint32_t hole : holes_) destroy_value(type_, at(hole));
  for (const std::uint32_t hole : holes_) {
    while (!entities_.empty() && entities_.back() == none) entities_.pop_back();
    if (hole < entities_.size()) fill_from_back(hole);
  }
  holes_.clear();
}

}  // namespace tickwire::detail
