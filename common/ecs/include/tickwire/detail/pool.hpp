#pragma once

// A sparse set. `entities_` and `values_` are parallel dense arrays, and `index_` finds an entity's
// position in them. During a pass nothing moves: a removal leaves a hole, whose value stays
// constructed, and an addition that does not fit goes to side storage. `settle` undoes both.

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "tickwire/detail/attributes.hpp"
#include "tickwire/detail/component_type.hpp"
#include "tickwire/detail/plain_array.hpp"
#include "tickwire/detail/sparse_index.hpp"
#include "tickwire/detail/write_marks.hpp"
#include "tickwire/entity_id.hpp"
#include "tickwire/key.hpp"

namespace tickwire::detail {

/// How a pool's order agrees with that of others, as PoolAligner left it. It is a cache, so saves
/// leave it out.
struct PoolAlignment {
  /// While it is not 0, the `pools` pools that share it start with the same `length` entities, and
  /// have no other in common.
  std::uint64_t stamp = 0;
  std::uint32_t length = 0;
  std::uint32_t pools = 0;
  /// The system that decides this pool's order in one run of the systems.
  struct Claim {
    std::uint64_t round = 0;
    const void* system = nullptr;
    int weight = 0;
  } claim;
};

/// What a registry notes about one of its pools.
struct PoolUse {
  std::uint32_t hooks = 0;
  /// How many running passes take its values to write, and how often that has risen from 0.
  std::uint32_t writers = 0;
  std::uint64_t writing_round = 0;
  /// It is listed to be settled when the pass ends, and to be freed if it stays empty.
  bool unsettled = false;
  bool sweep_due = false;
};

/// All the components of one type and name.
class Pool {
 public:
  /// The position of an absent entity, and the entity at a hole.
  static constexpr std::uint32_t none = SparseIndex::none;

  Pool(const ComponentType& type, Key name, std::uint32_t number, std::uint64_t serial);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  const ComponentType& type() const { return type_; }
  const Key& name() const { return name_; }
  /// Small, and fixed while the pool lives. A later pool can take over a named pool's number.
  std::uint32_t number() const { return number_; }
  /// Never 0, and never used again in this registry: it tells pools with one number apart.
  std::uint64_t serial() const { return serial_; }

  /// How many entities hold this component.
  std::size_t size() const { return entities_.size() - holes_.size(); }
  /// The entity index at each position. Only during a pass can one be `none`.
  std::span<const std::uint32_t> entities() const { return {entities_.data(), entities_.size()}; }
  /// The value at a position. Outside a pass, values are one array that starts at `at(0)`.
  void* at(std::uint32_t position) const {
    if (position >= capacity_) [[unlikely]]
      return side_at(position);
    return values_ + position * type_.size;
  }
  /// Where the entity with this index is, or `none`.
  std::uint32_t position(std::uint32_t index) const { return index_.position(index); }
  /// The entity's own value, or null. Writing through it leaves no mark and runs no hook.
  void* find(std::uint32_t index) const { return find_sized(index, type_.size); }
  /// `find`, for a caller that knows the type's size at compile time.
  void* find_sized(std::uint32_t index, std::size_t size) const {
    if (const auto flat = index_.flat(); index < flat.size()) [[likely]] {
      const std::uint32_t found = SparseIndex::position_in(flat[index]);
      if (found < capacity_) [[likely]]
        return values_ + found * size;
      if (found == none) return nullptr;
    }
    return find_elsewhere(index);
  }
  /// Notes that the value of an entity in this pool may have been written.
  void mark(std::uint32_t index) {
    if (!marks_.wanted()) return;
    std::uint32_t& entry = index_.entry(index);
    if ((entry & SparseIndex::mark_bit) == 0) marks_.add(index, entry);
  }

  // The rest is for the registry alone.

  const SparseIndex& index() const { return index_; }
  /// The values at positions below `capacity` are one array. Any others are in side storage.
  std::byte* values() const { return values_; }
  std::uint32_t capacity() const { return capacity_; }
  bool has_holes() const { return !holes_.empty(); }
  bool settled() const { return holes_.empty() && side_.empty(); }
  std::size_t footprint() const;

  WriteMarks& marks() { return marks_; }
  PoolChanges take_changes();
  void hand_over_marks(WriteMarks::Writes writes) { marks_.hand_over(index_, writes); }
  /// Makes every look-up find this other array, which has the same layout. Returns the last one.
  std::byte* show_values(std::byte* values) { return std::exchange(values_, values); }
  PoolAlignment& alignment() { return alignment_; }
  const PoolAlignment& alignment() const { return alignment_; }
  PoolUse& use() { return use_; }
  const PoolUse& use() const { return use_; }

  // These three are in pool_inline.hpp.
  inline void append(std::uint32_t index, void* value, bool in_pass);
  inline void erase(std::uint32_t index);
  inline void leave_hole(std::uint32_t index);
  /// Exchanges what is at two positions.
  void swap_positions(std::uint32_t a, std::uint32_t b);
  void settle();

 private:
  static constexpr std::uint32_t side_chunk = 256;

  inline void place(std::uint32_t index, std::uint32_t position);
  inline std::uint32_t unlist(std::uint32_t index);
  inline void fill_from_back(std::uint32_t position);
  void make_room(bool in_pass);
  void grow(std::uint32_t capacity);
  TICKWIRE_PURE void* find_elsewhere(std::uint32_t index) const;
  TICKWIRE_PURE void* side_at(std::uint32_t position) const;

  std::byte* values_ = nullptr;
  std::uint32_t capacity_ = 0;
  SparseIndex index_;
  WriteMarks marks_{*this};
  PlainArray<std::uint32_t> entities_;
  ComponentType type_;
  std::vector<std::uint32_t> holes_;
  std::vector<std::byte*> side_;
  std::byte* spare_ = nullptr;
  PoolAlignment alignment_;
  PoolUse use_;
  Key name_;
  std::uint32_t number_;
  std::uint64_t serial_;
};

}  // namespace tickwire::detail
