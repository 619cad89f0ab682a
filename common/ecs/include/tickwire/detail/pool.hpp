#pragma once

// A sparse set. `entities_` and `values_` are parallel dense arrays. An entity's index maps to its
// position in them through `flat_`, which reaches as far as the pool is dense, and beyond that
// through pages. During a pass nothing moves: a removal leaves a hole, whose value stays
// constructed, and an addition that does not fit goes to side storage. `settle` undoes both.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tickwire/detail/component_type.hpp"
#include "tickwire/detail/plain_array.hpp"
#include "tickwire/entity_id.hpp"
#include "tickwire/key.hpp"

namespace tickwire::detail {

/// All the components of one type and name.
class Pool {
 public:
  /// The position of an absent entity, and the entity at a hole.
  static constexpr std::uint32_t none = ~std::uint32_t{0};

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
  std::uint32_t position(std::uint32_t index) const {
    if (index < flat_.size()) [[likely]]
      return (flat_[index] & ~written_bit) - 1;
    const std::uint32_t* page = page_of(index);
    return page == nullptr ? none : (page[index & page_mask] & ~written_bit) - 1;
  }
  /// The entity's own value, or null. Writing through it leaves no mark and runs no hook.
  void* find(std::uint32_t index) const { return find_sized(index, type_.size); }
  /// `find`, for a caller that knows the type's size at compile time.
  void* find_sized(std::uint32_t index, std::size_t size) const {
    if (index < flat_.size()) [[likely]] {
      const std::uint32_t found = (flat_[index] & ~written_bit) - 1;
      if (found < capacity_) [[likely]]
        return values_ + found * size;
      if (found == none) return nullptr;
    }
    return find_elsewhere(index);
  }
  /// Notes that the value of an entity in this pool may have been written.
  void mark(std::uint32_t index) {
    if (marking_ && (entry(index) & written_bit) == 0) add_mark(index);
  }

 private:
  friend struct Access;
  friend class Cursor;
  friend class Journal;
  friend class Packer;
  friend class Storage;

  static constexpr std::uint32_t page_bits = 10;
  static constexpr std::uint32_t page_mask = (1U << page_bits) - 1;
  static constexpr std::uint32_t written_bit = 1U << 31U;
  static constexpr std::uint32_t side_chunk = 256;

  /// The position plus one, or 0 if absent, and `written_bit`.
  std::uint32_t& entry(std::uint32_t index) {
    return index < flat_.size() ? flat_[index] : page_of(index)[index & page_mask];
  }
  std::uint32_t* page_of(std::uint32_t index) const {
    const std::uint32_t page = (index >> page_bits) - first_page_;
    return page < pages_.size() ? pages_[page] : nullptr;
  }
  inline void place(std::uint32_t index, std::uint32_t position);
  inline void append(std::uint32_t index, void* value, bool in_pass);
  inline std::uint32_t unlist(std::uint32_t index);
  inline void erase(std::uint32_t index);
  inline void leave_hole(std::uint32_t index);
  inline void fill_from_back(std::uint32_t position);
  void make_room(bool in_pass);
  void swap(std::uint32_t a, std::uint32_t b);
  void settle();
  void add_entry(std::uint32_t index);
  void grow(std::uint32_t capacity);
  [[gnu::pure]] void* find_elsewhere(std::uint32_t index) const;
  [[gnu::pure]] void* side_at(std::uint32_t position) const;
  void add_mark(std::uint32_t index);
  void mark_all();
  void touch();

  PlainArray<std::uint32_t> flat_;
  std::byte* values_ = nullptr;
  std::uint32_t capacity_ = 0;
  bool marking_ = false;
  bool tracked_ = false;
  bool unsettled_ = false;
  bool sweep_due_ = false;
  PlainArray<std::uint32_t> entities_;
  ComponentType type_;
  std::vector<std::uint32_t*> pages_;
  std::uint32_t first_page_ = 0;
  std::vector<std::uint32_t> holes_;
  std::vector<std::byte*> side_;
  std::byte* spare_ = nullptr;

  // While `packing_` is not 0, the `packed_with_` pools that share it start with the same
  // `packed_` entities and have no other in common. It is a cache, so saves leave it out.
  std::uint64_t packing_ = 0;
  std::uint32_t packed_ = 0;
  std::uint32_t packed_with_ = 0;
  struct Claim {
    std::uint64_t round = 0;
    const void* system = nullptr;
    int weight = 0;
  } claim_;

  struct Marks {
    bool all = false;
    std::vector<std::uint32_t> written;
    std::vector<EntityId> added;
    std::vector<EntityId> removed;
  } marks_, reported_;
  bool touched_ = false;
  std::vector<Pool*>* touched_pools_ = nullptr;

  std::uint32_t listeners_ = 0;
  bool pinned_ = false;
  Key name_;
  std::uint32_t number_;
  std::uint64_t serial_;
};

}  // namespace tickwire::detail
