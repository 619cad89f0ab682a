// One component of the entities of one group, in wire terms.
//
// A row is the component's lanes (its flat numbers, quantized), then each lane's last step, and
// beside them the *rest*: the bytes of all other fields. Rows are addressed by slot, in pages of 64
// slots that hold only the rows that are present.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "part.hpp"

namespace tickwire::detail {

using Slot = std::uint32_t;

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

  bool contains(Slot slot) const {
    return slot / page_slots < pages_.size() &&
           (pages_[slot / page_slots].present & bit(slot)) != 0;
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
    const Page& page = pages_[slot / page_slots];
    return page.rows.data() + page.rank(slot) * 2 * lanes_;
  }
  /// As `row`, for writing.
  std::int64_t* edit(Slot slot) {
    Page& page = pages_[slot / page_slots];
    page.hash.reset();
    return page.rows.data() + page.rank(slot) * 2 * lanes_;
  }
  std::string_view rest(Slot slot) const;

  /// Adds or overwrites a row, with steps of 0.
  void set(Slot slot, const std::int64_t* values, std::string_view rest);
  /// Returns whether there was a row.
  bool erase(Slot slot);

  /// The sum of the rows' hashes. `ids` gives the entity in each slot.
  std::uint64_t checksum(std::span<const EntityId> ids) const;

  /// The server notes here the rows that may have been written.
  void mark(Slot slot) {
    Page& page = pages_[slot / page_slots];
    if (page.marked == 0) marked_pages_.push_back(slot / page_slots);
    page.marked |= bit(slot);
  }
  void mark_all();
  bool has_marks() const { return !marked_pages_.empty(); }
  /// Appends the marked slots that have a row, in order, and clears the marks.
  void take_marks(std::vector<Slot>& slots);

 private:
  struct Page {
    std::uint64_t present = 0;
    std::uint64_t marked = 0;
    std::vector<std::int64_t> rows;
    std::vector<std::string> rests;
    mutable std::optional<std::uint64_t> hash;

    std::size_t rank(Slot slot) const {
      // Portable builds have no popcount instruction, and most pages have no holes.
      const std::uint64_t holes = ~present & (bit(slot) - 1);
      return slot % page_slots - (holes == 0 ? 0 : static_cast<Slot>(std::popcount(holes)));
    }
  };

  static std::uint64_t bit(Slot slot) { return std::uint64_t{1} << (slot % page_slots); }

  Part part_;
  std::size_t lanes_;
  bool has_rest_;
  std::size_t size_ = 0;
  std::size_t rest_bytes_ = 0;
  std::vector<Page> pages_;
  std::vector<std::uint32_t> marked_pages_;
};

}  // namespace tickwire::detail
