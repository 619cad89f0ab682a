// One component of the entities of one group, in wire terms.
//
// A row is the component's lanes (its flat numbers, quantized), then each lane's last step, and
// beside them the *rest*: the bytes of all other fields. Rows are addressed by slot, in pages of 64
// slots that hold only the rows that are present. A table with few rows has only the pages in use.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ecs/fetch_early.hpp"
#include "replication/state/part.hpp"

namespace tickwire::detail {

using Slot = std::uint32_t;

/// Calls `fn(lanes)`, with a constant for the commonest counts, so that its loops are unrolled.
template <class Fn>
auto with_lane_count(std::size_t lanes, const Fn& fn) {
  if (lanes == 1) return fn(std::integral_constant<std::size_t, 1>());
  if (lanes == 2) return fn(std::integral_constant<std::size_t, 2>());
  if (lanes == 3) return fn(std::integral_constant<std::size_t, 3>());
  return fn(lanes);
}

/// A step times 2 to the power of `shift`, rounded down. It wraps.
constexpr std::int64_t shifted_step(std::int64_t step, int shift) {
  return shift < 0 ? step >> -shift : step << shift;
}

/// Threads may read and overwrite rows at the same time, if no two of them share a page.
class Table {
 public:
  static constexpr Slot page_slots = 64;
  static constexpr Slot no_slot = ~Slot{0};

  Table(Part part, std::size_t lanes, bool has_rest);

  const Part& part() const { return part_; }
  std::size_t lanes() const { return lanes_; }
  bool has_rest() const { return has_rest_; }
  std::size_t size() const { return size_; }
  /// About how many bytes its values take.
  std::size_t weight() const { return size_ * (8 + 4 * lanes_) + rest_bytes_; }

  /// About how many bytes of memory it holds.
  std::size_t footprint() const;
  /// The part of that which lists its pages.
  std::size_t directory_bytes() const { return pages_.capacity() * sizeof(Page); }

  bool contains(Slot slot) const { return (rows_around(slot) & bit(slot)) != 0; }
  /// A bit for each row in the page of this slot.
  std::uint64_t rows_around(Slot slot) const {
    const std::size_t place = place_from(slot);
    const bool found =
        place < pages_.size() && (dense_ || pages_[place].number == slot / page_slots);
    return found ? pages_[place].present : 0;
  }
  /// The first slot from `slot` on that has a row, or `no_slot`.
  Slot first_from(Slot slot) const;
  /// Whether `next` is the first row after `previous`. It may say no when they are far apart.
  bool adjacent(Slot previous, Slot next) const {
    return next == previous + 1 ||
           (next - previous <= page_slots && first_from(previous + 1) == next);
  }

  /// The values and then the steps of a row that exists. Valid until a row is added or erased.
  const std::int64_t* row(Slot slot) const {
    const Page& page = pages_[place_from(slot)];
    return page.rows.data() + page.rank(slot) * 2 * lanes_;
  }
  /// As `row`, for writing.
  std::int64_t* edit(Slot slot) {
    Page& page = pages_[place_from(slot)];
    page.hashed = false;
    return page.rows.data() + page.rank(slot) * 2 * lanes_;
  }
  /// `row` and `edit` for rising slots. They also start to fetch the rows into the cache.
  void find_rows(std::span<const Slot> slots, const std::int64_t** rows) const;
  void edit_rows(std::span<const Slot> slots, std::int64_t** rows, bool in_cache = false);
  /// Fills `slots` with those of the rows from `slot` on. Returns false if there are too few.
  bool list_from(Slot slot, std::span<Slot> slots) const;
  std::string_view rest(Slot slot) const;

  /// Adds or overwrites a row, with steps of 0.
  void set(Slot slot, const std::int64_t* values, std::string_view rest);
  /// Replaces every step with its `shifted_step`.
  void shift_steps(int shift);
  /// Of a row that exists.
  void set_rest(Slot slot, std::string_view rest);
  /// Returns whether there was a row.
  bool erase(Slot slot);

  /// The sum of the rows' hashes. `ids` gives the entity in each slot.
  std::uint64_t checksum(std::span<const EntityId> ids) const { return checksum(ids, 0, no_slot); }
  /// The same for the pages of the slots from `first` to `last`. It remembers the sum of each.
  std::uint64_t checksum(std::span<const EntityId> ids, Slot first, Slot last) const;

  /// The server notes here the rows that may have been written.
  void mark(Slot slot) {
    Page& page = pages_[place_from(slot)];
    if (page.marked == 0) marked_pages_.push_back(slot / page_slots);
    page.marked |= bit(slot);
  }
  void mark_all();
  std::size_t marked_pages() const { return marked_pages_.size(); }
  /// These start to fetch what `mark` needs, and what a scan begins with.
  void fetch_page(Slot slot) const {
    if (dense_ && slot / page_slots < pages_.size()) fetch_early(&pages_[slot / page_slots]);
  }
  void fetch_first_pages() const {
    fetch_early(pages_.data(), std::min<std::size_t>(pages_.size(), 2) * sizeof(Page));
    fetch_early(marked_pages_.data());
  }
  bool has_marks() const { return !marked_pages_.empty(); }
  /// Lists in `buffer` the marked slots that have a row, in order, and clears the marks.
  std::span<const Slot> take_marks(std::vector<Slot>& buffer);

 private:
  struct Page {
    std::uint64_t present = 0;
    std::uint64_t marked = 0;
    std::vector<std::int64_t> rows;
    std::vector<std::string> rests;
    mutable std::uint64_t hash = 0;
    mutable bool hashed = false;
    Slot number = 0;

    std::size_t rank(Slot slot) const {
      // Most pages have no holes, and in a portable build std::popcount is a function call.
      std::uint64_t holes = ~present & (bit(slot) - 1);
      if (holes == 0) return slot % page_slots;
      holes -= (holes >> 1U) & 0x5555555555555555U;
      holes = (holes & 0x3333333333333333U) + ((holes >> 2U) & 0x3333333333333333U);
      holes = (holes + (holes >> 4U)) & 0x0f0f0f0f0f0f0f0fU;
      return slot % page_slots - ((holes * 0x0101010101010101U) >> 56U);
    }
  };

  static std::uint64_t bit(Slot slot) { return std::uint64_t{1} << (slot % page_slots); }

  /// Where the page of this slot is, or else the next one.
  std::size_t place_from(Slot slot) const { return dense_ ? slot / page_slots : search(slot); }
  std::size_t search(Slot slot) const;
  Page& page_for(Slot slot);
  void fill_in_pages(Slot count);

  template <class Self, class Row>
  static void locate(Self& table, std::span<const Slot> slots, Row* rows, bool in_cache);

  Part part_;
  std::size_t lanes_;
  bool has_rest_;
  // Whether each page is at the place of its number. They are in that order anyway.
  bool dense_ = true;
  std::uint16_t insertions_ = 0;
  std::size_t size_ = 0;
  alignas(std::atomic_ref<std::size_t>::required_alignment) std::size_t rest_bytes_ = 0;
  std::vector<Page> pages_;
  std::vector<std::uint32_t> marked_pages_;
};

}  // namespace tickwire::detail
