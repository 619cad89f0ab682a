#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "replication/state/table.hpp"

namespace tickwire::detail {

/// The tables of one group. A game that gives each entity a component name of its own has as many
/// tables as entities, so nothing that concerns one entity looks at them all.
class TableSet {
 public:
  /// For a range-based `for`.
  template <class Set>
  struct Iterator {
    Set* set;
    std::size_t position;

    auto& operator*() const { return (*set)[position]; }
    void operator++() { ++position; }
    friend bool operator==(const Iterator&, const Iterator&) = default;
  };

  std::size_t size() const { return order_.size(); }
  /// In the order of their parts, but if they `are_many`, only as of the last `prune`. A reference
  /// lasts until a table is added or `prune` is called.
  Table& operator[](std::size_t position) { return store_[order_[position].place]; }
  const Table& operator[](std::size_t position) const { return store_[order_[position].place]; }
  Iterator<TableSet> begin() { return {this, 0}; }
  Iterator<TableSet> end() { return {this, size()}; }
  Iterator<const TableSet> begin() const { return {this, 0}; }
  Iterator<const TableSet> end() const { return {this, size()}; }
  /// Whether there are so many that `each_at` is quicker than a look at each.
  bool are_many() const { return by_page_.has_value(); }

  /// Starts to fetch them, if they are few.
  void fetch() const {
    if (!are_many()) fetch_early(store_.data(), store_.size() * sizeof(Table));
  }

  Table* find(const Part& part);
  const Table* find(const Part& part) const;
  /// Calls `visit(table)`, in order, for those that have a row at this slot. It must add no row.
  template <class Visit>
  void each_at(Slot slot, const Visit& visit) {
    each_place_at(slot, [&](std::uint32_t place) { visit(store_[place]); });
  }
  template <class Visit>
  void each_at(Slot slot, const Visit& visit) const {
    each_place_at(slot, [&](std::uint32_t place) { visit(store_[place]); });
  }

  /// There must be none for its part yet.
  Table& add(Table table);
  /// Rows come and go only through these. `table` is one of its own.
  void set(Table& table, Slot slot, const std::int64_t* lanes, std::string_view rest);
  bool erase(Table& table, Slot slot);
  void erase_all(Slot slot);
  /// Drops empty tables, and puts the rest in order.
  void prune();

  /// About how many bytes of memory it holds.
  std::size_t footprint() const;

 private:
  struct Entry {
    std::uint32_t type;
    bool named;
    /// In `store_`.
    std::uint32_t place;
  };
  using Places = std::vector<std::uint32_t>;

  template <class Visit>
  void each_place_at(Slot slot, const Visit& visit) const {
    if (!by_page_) {
      for (const Entry& entry : order_) {
        if (store_[entry.place].contains(slot)) visit(entry.place);
      }
    } else if (const auto page = by_page_->find(slot / Table::page_slots);
               page != by_page_->end()) {
      for (const std::uint32_t place : page->second) {
        if (store_[place].contains(slot)) visit(place);
      }
    }
  }
  std::size_t position_for(const Part& part) const;
  Places::iterator find_among(Places& places, const Table& table) const;
  void list_pages();
  void merge_recent();

  boost::container::small_vector<Entry, 4> order_;
  std::vector<Table> store_;
  bool may_have_empty_ = false;
  Places free_;
  // If there are many: the tables with a row in each page, in order.
  std::optional<boost::unordered_flat_map<Slot, Places>> by_page_;
  // If there are many: those that were added since the last `prune`, and are at the end of
  // `order_`.
  std::map<Part, Entry> recent_;
};

}  // namespace tickwire::detail
