#include "replication/state/table.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "schema/wire/memory_meter.hpp"
#include "state/checksum.hpp"

namespace tickwire::detail {

Table::Table(Part part, std::size_t lanes, bool has_rest)
    : part_(std::move(part)), lanes_(lanes), has_rest_(has_rest) {}

std::size_t Table::footprint() const {
  std::size_t bytes = key_footprint(part_.key) + directory_bytes();
  for (const Page& page : pages_) {
    bytes +=
        page.rows.capacity() * sizeof(std::int64_t) + page.rests.capacity() * sizeof(std::string);
    for (const std::string& rest : page.rests) bytes += rest.capacity();
  }
  return bytes;
}

std::size_t Table::search(Slot slot) const {
  const auto found = std::ranges::lower_bound(pages_, slot / page_slots, {}, &Page::number);
  return static_cast<std::size_t>(found - pages_.begin());
}

void Table::fill_in_pages(Slot count) {
  const std::size_t had = pages_.size();
  pages_.resize(count);
  for (std::size_t place = had; !dense_ && place-- > 0;) {
    if (pages_[place].number != place) std::swap(pages_[place], pages_[pages_[place].number]);
  }
  for (auto number = static_cast<Slot>(dense_ ? had : 0); number < count; ++number) {
    pages_[number].number = number;
  }
  dense_ = true;
}

// The two limits are apart, so that a table seldom changes between its two forms. To insert a page
// moves the others, so that is done only so often.
Table::Page& Table::page_for(Slot slot) {
  constexpr std::uint16_t most_insertions = 1024;
  const Slot number = slot / page_slots;
  const std::size_t place = std::min(place_from(slot), pages_.size());
  if (place < pages_.size() && pages_[place].number == number) return pages_[place];
  const Slot count = std::max(number, pages_.empty() ? 0 : pages_.back().number) + 1;
  if (count <= (dense_ ? 16 : 8) * size_ + 1 || insertions_ == most_insertions) {
    fill_in_pages(count);
    return pages_[number];
  }
  dense_ = false;
  ++insertions_;
  return *pages_.insert(pages_.begin() + static_cast<std::ptrdiff_t>(place),
                        Page{.number = number});
}

Slot Table::first_from(Slot slot) const {
  Slot found = no_slot;
  list_from(slot, {&found, 1});
  return found;
}

bool Table::list_from(Slot slot, std::span<Slot> slots) const {
  auto next = slots.begin();
  for (std::size_t place = place_from(slot); place < pages_.size(); ++place) {
    const Page& page = pages_[place];
    std::uint64_t left = page.present;
    if (page.number == slot / page_slots) left &= ~(bit(slot) - 1);
    for (; left != 0; left &= left - 1) {
      *next = page.number * page_slots + static_cast<Slot>(std::countr_zero(left));
      if (++next == slots.end()) return true;
    }
  }
  return false;
}

template <class Self, class Row>
void Table::locate(Self& table, std::span<const Slot> slots, Row* rows, bool in_cache) {
  const std::size_t width = 2 * table.lanes_;
  for (std::size_t i = 0; i < slots.size();) {
    const Slot number = slots[i] / page_slots;
    auto& page = table.pages_[table.place_from(slots[i])];
    if constexpr (!std::is_const_v<Self>) page.hashed = false;
    const Row first = page.rows.data();
    // Where much moves, the rest of a page is usually wanted whole.
    const std::size_t run =
        std::min<std::size_t>(slots.size() - i, page_slots - slots[i] % page_slots);
    if (slots[i + run - 1] - slots[i] == run - 1) {
      const Row from = first + page.rank(slots[i]) * width;
      if (!in_cache) fetch_early(from, run * width * sizeof(std::int64_t));
      for (std::size_t k = 0; k < run; ++k) rows[i + k] = from + k * width;
      i += run;
      continue;
    }
    for (; i < slots.size() && slots[i] / page_slots == number; ++i) {
      rows[i] = first + page.rank(slots[i]) * width;
      if (!in_cache) fetch_early(rows[i]);
    }
  }
}

void Table::find_rows(std::span<const Slot> slots, const std::int64_t** rows) const {
  locate(*this, slots, rows, false);
}

void Table::edit_rows(std::span<const Slot> slots, std::int64_t** rows, bool in_cache) {
  locate(*this, slots, rows, in_cache);
}

std::string_view Table::rest(Slot slot) const {
  if (!has_rest_) return {};
  const Page& page = pages_[place_from(slot)];
  return page.rests[page.rank(slot)];
}

void Table::set(Slot slot, const std::int64_t* values, std::string_view rest) {
  Page& page = page_for(slot);
  const std::size_t rank = page.rank(slot);
  if ((page.present & bit(slot)) == 0) {
    page.rows.insert(page.rows.begin() + static_cast<std::ptrdiff_t>(rank * 2 * lanes_), 2 * lanes_,
                     0);
    if (has_rest_) page.rests.emplace(page.rests.begin() + static_cast<std::ptrdiff_t>(rank));
    page.present |= bit(slot);
    ++size_;
  }
  std::fill_n(std::copy_n(values, lanes_, edit(slot)), lanes_, 0);
  if (has_rest_) set_rest(slot, rest);
}

void Table::set_rest(Slot slot, std::string_view rest) {
  Page& page = pages_[place_from(slot)];
  std::string& kept = page.rests[page.rank(slot)];
  if (rest.size() != kept.size()) {
    std::atomic_ref(rest_bytes_).fetch_add(rest.size() - kept.size(), std::memory_order_relaxed);
  }
  kept = rest;
  page.hashed = false;
}

bool Table::erase(Slot slot) {
  if (!contains(slot)) return false;
  Page& page = pages_[place_from(slot)];
  const auto rank = static_cast<std::ptrdiff_t>(page.rank(slot));
  const auto width = static_cast<std::ptrdiff_t>(2 * lanes_);
  rest_bytes_ -= rest(slot).size();
  page.rows.erase(page.rows.begin() + rank * width, page.rows.begin() + (rank + 1) * width);
  if (has_rest_) page.rests.erase(page.rests.begin() + rank);
  page.present &= ~bit(slot);
  page.hashed = false;
  --size_;
  if (page.present == 0) {
    page.rows.shrink_to_fit();
    page.rests.shrink_to_fit();
  }
  return true;
}

std::uint64_t Table::checksum(std::span<const EntityId> ids, Slot first, Slot last) const {
  PartHasher hash(part_);
  std::uint64_t sum = 0;
  const std::size_t end = std::min(place_from(last) + 1, pages_.size());
  for (std::size_t place = place_from(first); place < end; ++place) {
    const Page& page = pages_[place];
    if (page.number > last / page_slots) break;
    if (!page.hashed) {
      std::uint64_t page_sum = 0;
      std::size_t rank = 0;
      for (std::uint64_t left = page.present; left != 0; left &= left - 1, ++rank) {
        const Slot slot = page.number * page_slots + static_cast<Slot>(std::countr_zero(left));
        page_sum += hash(ids[slot], {page.rows.data() + rank * 2 * lanes_, lanes_},
                         has_rest_ ? page.rests[rank] : std::string_view());
      }
      page.hash = page_sum;
      page.hashed = true;
    }
    sum += page.hash;
  }
  return sum;
}

void Table::shift_steps(int shift) {
  for (Page& page : pages_) {
    for (std::size_t i = 0; i < page.rows.size(); ++i) {
      if (i / lanes_ % 2 == 1) page.rows[i] = shifted_step(page.rows[i], shift);
    }
  }
}

void Table::mark_all() {
  marked_pages_.clear();
  for (Page& page : pages_) {
    page.marked = ~std::uint64_t{0};
    marked_pages_.push_back(page.number);
  }
}

std::span<const Slot> Table::take_marks(std::vector<Slot>& buffer) {
  if (!std::ranges::is_sorted(marked_pages_)) std::ranges::sort(marked_pages_);
  buffer.resize(std::max(buffer.size(), marked_pages_.size() * page_slots));
  Slot* next = buffer.data();
  for (std::size_t i = 0; i < marked_pages_.size(); ++i) {
    const std::uint32_t number = marked_pages_[i];
    if (i + 16 < marked_pages_.size()) fetch_page(marked_pages_[i + 16] * page_slots);
    Page& page = pages_[place_from(number * page_slots)];
    std::uint64_t left = std::exchange(page.marked, 0) & page.present;
    if (left == ~std::uint64_t{0}) {
      std::iota(next, next + page_slots, number * page_slots);
      next += page_slots;
      continue;
    }
    for (; left != 0; left &= left - 1) {
      *next++ = number * page_slots + static_cast<Slot>(std::countr_zero(left));
    }
  }
  marked_pages_.clear();
  return {buffer.data(), next};
}

}  // namespace tickwire::detail
