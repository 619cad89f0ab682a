// Finds few edits that turn one list into another, in time that grows only with their lengths.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace tickwire::detail {

/// Passes over `keep` items, and then does one thing to `count` of them.
struct ListEdit {
  /// The numbers are those on the wire.
  enum class Kind : std::uint8_t { change, insert, erase };

  std::size_t keep;
  Kind kind;
  std::size_t count;
};

/// Two lists, with a key for each item. Items with one key are taken for the same item.
struct ListPair {
  std::span<const std::uint64_t> before;
  std::span<const std::uint64_t> after;
  /// Whether two items with one key, by their positions, are equal. Empty if they always are.
  std::function<bool(std::size_t, std::size_t)> equal;
  /// Up to this many equal items between two changes cost less than another edit.
  std::size_t slack = 0;
};

std::vector<ListEdit> find_edits(const ListPair& lists);

/// How many items the edits change or insert.
std::size_t items_written(std::span<const ListEdit> edits);

}  // namespace tickwire::detail
