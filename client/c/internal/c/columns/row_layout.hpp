#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "schema/typed/number_column.hpp"
#include "schema/wire/wire_schema.hpp"
#include "tickwire/tickwire.h"

namespace tickwire::detail {

/// An exact lane has no precision: it holds the bits of the number that a C++ mirror would have.
enum class LaneForm : std::uint8_t { wire, exact };

/// Rows of one type's lanes.
struct LaneRows {
  const std::int64_t* first;
  /// From one row to the next.
  std::size_t stride;
  LaneForm form;
};

inline std::int64_t exact_lane_of(const Scalar& wire, std::int64_t lane) {
  if (!wire.precision) return lane;
  return Scalar{wire.kind, {}}.from_real(wire.precision.to_real(lane));
}

/// A struct of the caller's, and how the lanes of one of the game's types go into it.
class RowLayout {
 public:
  /// Throws if it contradicts itself.
  explicit RowLayout(const tw_layout* layout);

  std::size_t row_size() const { return row_size_; }
  /// Finds the fields in a type. Throws if one is not there, or cannot hold that kind of number.
  void bind(const WireSchema& schema, TypeNumber type);

  /// Fills `count` structs, from as many rows of lanes. Throws if a number does not fit.
  void write(const LaneRows& lanes, std::size_t count, void* rows) const;
  /// The inverse, into exact lanes, for the fields of `row` that differ from `before`.
  void read_changes(const void* before, const void* row, std::int64_t* lanes) const;
  /// The lanes that it has a field for.
  std::vector<std::size_t> lanes() const;

 private:
  struct Field {
    std::string name;
    std::size_t size;
    std::map<std::string, std::int64_t, std::less<>> enumerators;
    NumberColumn column;

    /// These are set by `bind`.
    std::size_t lane = 0;
    Scalar wire;
    std::map<std::int64_t, std::int64_t> own_numbers;
  };

  void add_field(const tw_field& given);
  static std::int64_t read_field(const Field& field, const void* row);
  static void write_field(const Field& field, const LaneRows& lanes, std::span<void* const> rows);

  std::size_t row_size_ = 0;
  std::vector<Field> fields_;
};

}  // namespace tickwire::detail
