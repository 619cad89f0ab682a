#include "replication/state/table_set.hpp"

#include <algorithm>
#include <utility>

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t few_tables = 64;

}  // namespace

// Of one type, the table without a name comes first.
std::size_t TableSet::position_for(const Part& part) const {
  const auto found = std::partition_point(
      order_.begin(), order_.end() - static_cast<std::ptrdiff_t>(recent_.size()),
      [&](const Entry& entry) {
        if (entry.type != part.type) return entry.type < part.type;
        return !part.key.empty() && store_[entry.place].part().key < part.key;
      });
  return static_cast<std::size_t>(found - order_.begin());
}

const Table* TableSet::find(const Part& part) const {
  if (!recent_.empty()) [[unlikely]] {
    if (const auto found = recent_.find(part); found != recent_.end())
      return &store_[found->second.place];
  }
  const std::size_t position = position_for(part);
  if (position == size() || order_[position].type != part.type || part.target) return nullptr;
  const Table& table = (*this)[position];
  return (part.key.empty() ? !order_[position].named : table.part().key == part.key) ? &table
                                                                                     : nullptr;
}

Table* TableSet::find(const Part& part) {
  return const_cast<Table*>(std::as_const(*this).find(part));
}

Table& TableSet::add(Table table) {
  Entry entry{table.part().type, !table.part().key.empty(),
              static_cast<std::uint32_t>(store_.size())};
  const auto position =
      static_cast<std::ptrdiff_t>(are_many() ? size() : position_for(table.part()));
  if (free_.empty()) {
    store_.push_back(std::move(table));
  } else {
    entry.place = free_.back();
    free_.pop_back();
    store_[entry.place] = std::move(table);
  }
  order_.insert(order_.begin() + position, entry);
  if (are_many()) recent_.emplace(store_[entry.place].part(), entry);
  if (!are_many() && size() > few_tables) list_pages();
  return store_[entry.place];
}

void TableSet::list_pages() {
  auto& by_page = by_page_.emplace();
  for (const Entry& entry : order_) {
    const Table& table = store_[entry.place];
    for (Slot slot = table.first_from(0); slot != Table::no_slot;
         slot = table.first_from((slot / Table::page_slots + 1) * Table::page_slots)) {
      by_page[slot / Table::page_slots].push_back(entry.place);
    }
  }
}

TableSet::Places::iterator TableSet::find_among(Places& places, const Table& table) const {
  return std::ranges::partition_point(
      places, [&](std::uint32_t place) { return store_[place].part() < table.part(); });
}

void TableSet::set(Table& table, Slot slot, const std::int64_t* lanes, std::string_view rest) {
  if (by_page_ && table.rows_around(slot) == 0) {
    Places& places = (*by_page_)[slot / Table::page_slots];
    places.insert(find_among(places, table), static_cast<std::uint32_t>(&table - store_.data()));
  }
  table.set(slot, lanes, rest);
}

bool TableSet::erase(Table& table, Slot slot) {
  if (!table.erase(slot)) return false;
  may_have_empty_ = may_have_empty_ || table.size() == 0;
  if (by_page_ && table.rows_around(slot) == 0) {
    Places& places = by_page_->at(slot / Table::page_slots);
    places.erase(find_among(places, table));
    if (places.empty()) by_page_->erase(slot / Table::page_slots);
  }
  return true;
}

void TableSet::erase_all(Slot slot) {
  boost::container::small_vector<Table*, 16> holders;
  each_at(slot, [&](Table& table) { holders.push_back(&table); });
  // From the last, which is the cheapest to take from its page's list.
  for (; !holders.empty(); holders.pop_back()) erase(*holders.back(), slot);
}

void TableSet::merge_recent() {
  decltype(order_) merged;
  merged.reserve(size());
  auto next = order_.begin();
  for (const auto& [part, entry] : recent_) {
    const auto before = order_.begin() + static_cast<std::ptrdiff_t>(position_for(part));
    merged.insert(merged.end(), std::exchange(next, before), before);
    merged.push_back(entry);
  }
  merged.insert(merged.end(), next, order_.end() - static_cast<std::ptrdiff_t>(recent_.size()));
  order_ = std::move(merged);
  recent_.clear();
}

void TableSet::prune() {
  if (!recent_.empty()) merge_recent();
  if (!std::exchange(may_have_empty_, false)) return;
  const auto kept = std::remove_if(order_.begin(), order_.end(), [&](const Entry& entry) {
    if (store_[entry.place].size() != 0) return false;
    store_[entry.place] = Table({}, 0, false);
    free_.push_back(entry.place);
    return true;
  });
  order_.erase(kept, order_.end());
  if (free_.size() <= size() + few_tables) return;
  TableSet packed;
  for (const Entry& entry : order_) {
    packed.order_.push_back({entry.type, entry.named, static_cast<std::uint32_t>(packed.size())});
    packed.store_.push_back(std::move(store_[entry.place]));
  }
  if (size() > few_tables) packed.list_pages();
  *this = std::move(packed);
}

std::size_t TableSet::footprint() const {
  std::size_t bytes = store_.capacity() * sizeof(Table) + order_.capacity() * sizeof(Entry);
  for (const Table& table : *this) bytes += table.footprint();
  if (!by_page_) return bytes;
  for (const auto& [part, entry] : recent_) bytes += sizeof(Table) + key_footprint(part.key);
  for (const auto& [page, places] : *by_page_) bytes += places.capacity() * sizeof(std::uint32_t);
  return bytes + by_page_->bucket_count() * sizeof(Places);
}

}  // namespace tickwire::detail
