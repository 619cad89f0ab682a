#include "c/columns/row_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "c/api/border.hpp"
#include "c/values/given_value.hpp"
#include "columns/lane_paths.hpp"
#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t largest_row = std::size_t{1} << 20U;
constexpr std::size_t most_fields = 4096;
// In the order of ValueKind, which is that of TW_AS_BOOL and the rest.
constexpr std::array<std::size_t, 11> number_sizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};

}  // namespace

RowLayout::RowLayout(const tw_layout* layout) {
  const tw_layout given = copy_sized(required(layout, "layout"), "the layout");
  row_size_ = given.row_size;
  if (row_size_ > largest_row) throw_invalid("the layout's row_size is more than 1 MiB");
  if (given.field_count > most_fields) throw_invalid("the layout has more than 4096 fields");
  for (std::size_t i = 0; i < given.field_count; ++i) {
    const void* field =
        byte_offset(required(given.fields, "the layout's array of fields"), i * given.field_size);
    add_field(copy_struct<tw_field>(field, given.field_size, "a field"));
  }
}

void RowLayout::add_field(const tw_field& given) {
  const std::string name = required(given.name, "the name of a field");
  const auto refuse = [&](const char* why) { throw_invalid("field " + quote(name) + why); };
  if (given.type < TW_AS_BOOL || given.type > TW_AS_DOUBLE) {
    refuse(" has no type; give it one such as TW_AS_FLOAT");
  }
  const auto type = static_cast<std::size_t>(given.type - TW_AS_BOOL);
  Field field{name, number_sizes.at(type), {}, {given.offset, static_cast<ValueKind>(type), {}}};
  if (given.offset > row_size_ || field.size > row_size_ - given.offset) {
    refuse(" ends past the layout's row_size");
  }
  const auto overlaps = [&](const Field& other) {
    return other.column.offset < given.offset + field.size &&
           given.offset < other.column.offset + other.size;
  };
  if (std::ranges::any_of(fields_, overlaps))
    refuse(" overlaps another; check its type and its offset");
  if (given.enumerators != nullptr) {
    const nlohmann::json numbers = json_of(*given.enumerators);
    if (!numbers.is_object()) refuse(" has enumerators that are no struct");
    for (auto each = numbers.begin(); each != numbers.end(); ++each) {
      field.enumerators[each.key()] = integer_from_json(*each, ValueKind::int64);
    }
  }
  fields_.push_back(std::move(field));
}

void RowLayout::bind(const WireSchema& schema, TypeNumber type) {
  const LanePaths paths(schema, type);
  for (Field& field : fields_) {
    field.lane = paths.require(field.name);
    const WireField& wire = paths.field_of(field.lane);
    if (is_real(wire.kind) && !is_real(field.column.storage)) {
      throw Error("field " + quote(field.name) + " is a " + name_of(wire.kind) +
                  ", and cannot be read as " + name_of(field.column.storage));
    }
    field.column.wire = {wire.kind, {}};
    field.wire = wire;
    field.own_numbers.clear();
    if (wire.kind != ValueKind::enumeration || field.enumerators.empty()) continue;
    const auto& enumerators = schema.enums()[wire.target].enumerators;
    for (const WireEnumerator& theirs : enumerators) {
      auto own = field.enumerators.find(theirs.name);
      for (const std::string& former : theirs.former_names) {
        if (own == field.enumerators.end()) own = field.enumerators.find(former);
      }
      if (own != field.enumerators.end()) field.own_numbers.emplace(theirs.number, own->second);
    }
    // Last, since two enumerators can share a number.
    for (const WireEnumerator& theirs : enumerators) field.own_numbers.emplace(theirs.number, 0);
  }
}

void RowLayout::write(const LaneRows& lanes, std::size_t count, void* rows) const {
  std::array<void*, column_block> block;
  for (std::size_t first = 0; first < count; first += block.size()) {
    const std::span some(block.data(), std::min(block.size(), count - first));
    for (std::size_t i = 0; i < some.size(); ++i)
      some[i] = byte_offset(rows, (first + i) * row_size_);
    for (const Field& field : fields_) {
      write_field(
          field, {lanes.first + first * lanes.stride + field.lane, lanes.stride, lanes.form}, some);
    }
  }
}

void RowLayout::write_field(const Field& field, const LaneRows& lanes,
                            std::span<void* const> rows) try {
  const Scalar& wire = lanes.form == LaneForm::wire ? field.wire : field.column.wire;
  // A float is rounded to one on its way into a double, so that it is the same wherever it is read.
  const bool widens =
      wire.precision && wire.kind == ValueKind::float32 && field.column.storage != wire.kind;
  if (!widens && field.own_numbers.empty()) {
    const NumberColumn column{field.column.offset, field.column.storage, wire};
    return column.write(lanes.first, lanes.stride, rows.size(), rows.data());
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::int64_t lane = exact_lane_of(wire, lanes.first[i * lanes.stride]);
    const auto own = field.own_numbers.find(lane);
    field.column.write(own != field.own_numbers.end() ? &own->second : &lane, 1, 1, &rows[i]);
  }
} catch (const Error& error) {
  throw Error("field " + quote(field.name) + ": " + error.what());
}

void RowLayout::read_changes(const void* before, const void* row, std::int64_t* lanes) const {
  for (const Field& field : fields_) {
    const std::size_t at = field.column.offset;
    if (std::memcmp(byte_offset(before, at), byte_offset(row, at), field.size) == 0) continue;
    lanes[field.lane] = read_field(field, row);
  }
}

std::int64_t RowLayout::read_field(const Field& field, const void* row) {
  const Scalar stored{field.column.storage, {}};
  std::int64_t lane = 0;
  NumberColumn{field.column.offset, stored.kind, stored}.read(&row, 1, &lane, 1);
  const double number = stored.to_double(lane);
  if (is_real(field.wire.kind)) return field.column.wire.from_real(number);

  const bool is_whole =
      !is_real(stored.kind) || (number == std::trunc(number) && std::fabs(number) <= 0x1p53);
  if (is_whole && is_real(stored.kind)) lane = static_cast<std::int64_t>(number);
  if (!is_whole || !range_of(field.wire.kind).holds(lane)) {
    std::string text =
        "field " + quote(field.name) + ", of the type " + name_of(field.wire.kind) + ", cannot be ";
    append_json_number(number, text);
    throw Error(text);
  }
  const auto theirs =
      std::ranges::find(field.own_numbers, lane, [](const auto& each) { return each.second; });
  return theirs != field.own_numbers.end() ? theirs->first : lane;
}

std::vector<std::size_t> RowLayout::lanes() const {
  std::vector<std::size_t> lanes(fields_.size());
  std::ranges::transform(fields_, lanes.begin(), &Field::lane);
  return lanes;
}

}  // namespace tickwire::detail
