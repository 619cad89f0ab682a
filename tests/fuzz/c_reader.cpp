#include "c_reader.hpp"

#include <cstring>
#include <span>
#include <vector>

#include "target.hpp"

namespace tickwire::fuzz {
namespace {

struct Place {
  float x;
  double y;
};

// So that the sanitizers see each byte that a caller could.
std::size_t walk_value(const tw_value* value) {
  if (value == nullptr) return 0;
  std::size_t bytes = value->name != nullptr ? std::strlen(value->name) : 0;
  if (value->kind == TW_TEXT)
    return bytes + std::strlen(value->text) + (value->text[value->count] != 0 ? 1 : 0);
  for (const tw_value& item : std::span(value->items, value->count)) bytes += walk_value(&item);
  return bytes;
}

}  // namespace

CReader::CReader(tw_mirror* mirror) : mirror_(mirror) {
  const tw_field fields[]{TW_FIELD(Place, x, TW_AS_FLOAT), TW_FIELD(Place, y, TW_AS_DOUBLE)};
  const tw_field number[]{{"value", TW_AS_INT16, 0}};
  const tw_layout place = TW_LAYOUT(Place, fields);
  const tw_layout owned = TW_LAYOUT(Place, number);
  const auto move = [](const tw_step_info* step, void*) {
    static_cast<Place*>(step->rows[0])->x += static_cast<const Place*>(step->input)->x;
  };
  const tw_layout stick{sizeof stick, sizeof(Place), fields, 1, sizeof(tw_field)};
  const char* const body = "Body";
  const tw_layout* const layout = &place;
  const tw_prediction prediction{sizeof prediction, "Stick", &stick, &body, &layout, 1, move};
  require(tw_column_open(mirror, "Body", &place, 0, &columns_[0]) == TW_OK &&
              tw_column_open(mirror, "Body", &place, TW_SMOOTH, &columns_[1]) == TW_OK &&
              tw_column_open(mirror, "int", &owned, TW_SMOOTH, &columns_[2]) == TW_OK &&
              tw_predict(mirror, &prediction) == TW_OK && tw_watch(mirror, "Kit") == TW_OK &&
              tw_watch(mirror, "Body") == TW_OK,
          tw_error());
}

void CReader::read_entity(tw_entity entity) {
  const tw_value* value = nullptr;
  tw_describe(mirror_, entity, &value);
  walk_value(value);
  tw_get(mirror_, entity, "Numbers", &value);
  walk_value(value);
  const tw_value parent{.kind = TW_TEXT, .text = "IsA"};
  std::size_t count = 0;
  tw_targets(mirror_, entity, &parent, nullptr, 0, &count);
}

void CReader::poll() {
  tw_poll(mirror_, 0);
  for (tw_notice notice{.size = sizeof notice}; tw_next(mirror_, &notice) != TW_NONE;) {
    walk_value(notice.value);
    if (notice.kind == TW_CREATED) read_entity(notice.entity);
  }
  const tw_value move{.kind = TW_JSON, .text = R"({"x": 1})"};
  for (const char* command : {"Move", "Stick"}) tw_send(mirror_, command, &move, nullptr);

  for (tw_column* column : columns_) {
    std::size_t count = 0;
    if (tw_column_read(column, nullptr, nullptr, 0, &count) != TW_OK) continue;
    std::vector<tw_entity> ids(count);
    std::vector<Place> rows(count);
    if (tw_column_read(column, ids.data(), rows.data(), count, &count) != TW_OK) continue;
    for (const tw_entity id : ids) {
      require(tw_column_get(column, id, rows.data()) == TW_OK, "a column lacks its own entity");
    }
  }
}

}  // namespace tickwire::fuzz
