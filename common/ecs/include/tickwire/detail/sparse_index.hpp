#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tickwire/detail/plain_array.hpp"

namespace tickwire::detail {

/// Maps an entity's index to its position in a pool: through a flat array, which reaches as far as
/// the pool is dense, and beyond that through pages. An entry is the position plus one, or 0 if the
/// entity is absent. Its top bit is the entity's write mark, so that testing it costs no more
/// memory.
class SparseIndex {
 public:
  /// The position of an absent entity.
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::uint32_t mark_bit = 1U << 31U;

  SparseIndex() = default;
  SparseIndex(const SparseIndex&) = delete;
  SparseIndex& operator=(const SparseIndex&) = delete;
  ~SparseIndex();

  static std::uint32_t position_in(std::uint32_t entry) { return (entry & ~mark_bit) - 1; }
  std::uint32_t position(std::uint32_t index) const {
    if (index < flat_.size()) [[likely]]
      return position_in(flat_[index]);
    const std::uint32_t* page = page_of(index);
    return page == nullptr ? none : position_in(page[index & page_mask]);
  }
  /// The entries of the lowest indices.
  std::span<const std::uint32_t> flat() const { return {flat_.data(), flat_.size()}; }

  bool has_entry(std::uint32_t index) const {
    return index < flat_.size() || page_of(index) != nullptr;
  }
  /// `pool_size` decides whether the flat array grows to hold it.
  void add_entry(std::uint32_t index, std::size_t pool_size);
  std::uint32_t& entry(std::uint32_t index) {
    return index < flat_.size() ? flat_[index] : page_of(index)[index & page_mask];
  }
  std::size_t footprint() const;

 private:
  static constexpr std::uint32_t page_bits = 10;
  static constexpr std::uint32_t page_mask = (1U << page_bits) - 1;

  std::uint32_t* page_of(std::uint32_t index) const {
    const std::uint32_t page = (index >> page_bits) - first_page_;
    return page < pages_.size() ? pages_[page] : nullptr;
  }

  PlainArray<std::uint32_t> flat_;
  std::vector<std::uint32_t*> pages_;
  std::uint32_t first_page_ = 0;
};

}  // namespace tickwire::detail
