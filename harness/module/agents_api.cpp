// One call for many clients, since a call from Python costs more than a command does.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "c/api/entry.hpp"
#include "c/mirror/live_mirror.hpp"
#include "game.h"
#include "schema/json/json_text.hpp"

using namespace tickwire::detail;

namespace {

std::int64_t lane_of_number(const Lane& lane, double number) {
  if (is_real(lane.kind)) {
    if (lane.kind == ValueKind::float32 ? fits_float(number) : std::isfinite(number))
      return lane.from_real(number);
  } else if (number == std::trunc(number) && std::fabs(number) <= 0x1p53) {
    const auto whole = static_cast<std::int64_t>(number);
    const bool is_unsigned = lane.kind == ValueKind::uint64 || lane.kind == ValueKind::entity;
    if (range_of(lane.kind).holds(whole) && !(is_unsigned && whole < 0)) return whole;
  }
  std::string text =
      "field " + quote(lane.name) + ", of the type " + name_of(lane.kind) + ", cannot be ";
  append_json_number(number, text);
  throw_invalid(text);
}

std::string encode_row(const WireSchema& schema, TypeNumber type, std::span<const double> row) {
  const WireType& command = schema.types()[type];
  if (row.size() != command.lanes.size()) {
    throw_invalid("command " + quote(command.name) + " has " +
                  std::to_string(command.lanes.size()) + " numbers, and each row has " +
                  std::to_string(row.size()));
  }
  std::array<std::int64_t, max_lanes> lanes;
  std::ranges::transform(command.lanes, row, lanes.begin(), lane_of_number);
  std::string bytes;
  schema.join(type, lanes.data(), {}, bytes);
  return bytes;
}

}  // namespace

tw_status tw_game_send(tw_mirror* const* mirrors, size_t count, const char* command,
                       const double* rows, size_t width) {
  struct Encoded {
    LiveMirror& mirror;
    TypeNumber type;
    std::string bytes;
  };
  return guarded([&] {
    std::vector<Encoded> commands;
    commands.reserve(count);
    // All at once, or one's predictor could close the next.
    std::vector<std::optional<BusyMirror>> busy(count);
    for (tw_mirror* handle : std::span(required(mirrors, "mirrors"), count)) {
      auto& mirror = dynamic_cast<LiveMirror&>(*mirror_of(required(handle, "a mirror")));
      busy[commands.size()].emplace(mirror);
      const TypeNumber type =
          mirror.commands().require(TypeKind::command, required(command, "command"));
      const std::span row(required(rows, "rows") + commands.size() * width, width);
      commands.push_back({mirror, type, encode_row(mirror.commands(), type, row)});
    }
    for (auto& [mirror, type, bytes] : commands) mirror.send(type, std::move(bytes));
  });
}

tw_status tw_game_read(tw_column* const* columns, size_t count, tw_entity* entities, void* rows,
                       size_t capacity) {
  return guarded([&] {
    for (tw_column* column : std::span(required(columns, "columns"), count)) {
      const BusyMirror busy(required(column, "a column")->mirror);
      column->column.read_padded(required(entities, "entities"), required(rows, "rows"), capacity);
      entities += capacity;
      rows = byte_offset(rows, capacity * column->column.row_size());
    }
  });
}
