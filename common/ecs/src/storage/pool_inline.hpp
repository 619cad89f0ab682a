#pragma once

// The members of Pool that are on the path of every addition and removal.

#include "ecs/fetch_early.hpp"
#include "storage/value_box.hpp"
#include "tickwire/detail/attributes.hpp"
#include "tickwire/detail/pool.hpp"

namespace tickwire::detail {

TICKWIRE_ALWAYS_INLINE void Pool::place(std::uint32_t index, std::uint32_t position) {
  std::uint32_t& found = index_.entry(index);
  found = (found & SparseIndex::mark_bit) | (position + 1);
  entities_[position] = index;
}

TICKWIRE_ALWAYS_INLINE void Pool::append(std::uint32_t index, void* value, bool in_pass) {
  if (!index_.has_entry(index)) [[unlikely]]
    index_.add_entry(index, entities_.size());
  const auto position = static_cast<std::uint32_t>(entities_.size());
  if (position >= capacity_) [[unlikely]]
    make_room(in_pass);
  entities_.push_back(index);
  index_.entry(index) = position + 1;
  alignment_.stamp = 0;
  move_value(type_, at(position), value);
}

TICKWIRE_ALWAYS_INLINE void Pool::fill_from_back(std::uint32_t position) {
  const auto last = static_cast<std::uint32_t>(entities_.size() - 1);
  if (position != last) {
    place(entities_[last], position);
    relocate_value(type_, values_ + position * type_.size, values_ + last * type_.size);
  }
  entities_.pop_back();
  // Removals come in bursts, and each moves the last entity, whose entry is anywhere.
  if (last >= 8 && entities_[last - 8] < index_.flat().size())
    fetch_early(&index_.flat()[entities_[last - 8]]);
}

inline std::uint32_t Pool::unlist(std::uint32_t index) {
  alignment_.stamp = 0;
  return SparseIndex::position_in(std::exchange(index_.entry(index), 0));
}

TICKWIRE_ALWAYS_INLINE void Pool::erase(std::uint32_t index) {
  const std::uint32_t position = unlist(index);
  destroy_value(type_, values_ + position * type_.size);
  fill_from_back(position);
}

inline void Pool::leave_hole(std::uint32_t index) {
  holes_.push_back(position(index));
  entities_[unlist(index)] = none;
}

/// How many leading entities two arrays share.
inline std::uint32_t common_length(const std::uint32_t* a, const std::uint32_t* b,
                                   std::uint32_t limit) {
  if (limit == 0 || a[0] != b[0]) return 0;
  constexpr std::size_t block = 16;
  std::size_t length = 0;
  for (; length + block <= limit; length += block) {
    std::uint64_t left[block / 2];
    std::uint64_t right[block / 2];
    std::memcpy(left, a + length, sizeof left);
    std::memcpy(right, b + length, sizeof right);
    std::uint64_t difference = 0;
    for (std::size_t i = 0; i < block / 2; ++i) difference |= left[i] ^ right[i];
    if (difference != 0) break;
  }
  while (length < limit && a[length] == b[length]) ++length;
  return static_cast<std::uint32_t>(length);
}

}  // namespace tickwire::detail
