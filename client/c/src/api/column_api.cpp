#include "c/api/entry.hpp"

using namespace tickwire::detail;

namespace {

/// As `reading_mirror`, for a `call(column)`.
template <class Call>
tw_status with_column(tw_column* column, const Call& call) {
  if (column == nullptr) return guarded([&] { required(column, "column"); });
  return reading_mirror(handle_of(&column->mirror),
                        [&](UntypedMirror&) { return call(column->column); });
}

// The room rewinds the player's next commands to what it has drawn.
void note_drawing(tw_column& column) {
  if (column.column.is_smooth()) column.mirror.look();
}

}  // namespace

tw_status tw_column_open(tw_mirror* mirror, const char* component, const tw_layout* layout,
                         uint32_t flags, tw_column** column) {
  return reading_mirror(mirror, [&](UntypedMirror& self) {
    *required(column, "column") = nullptr;
    if (flags != 0 && flags != TW_SMOOTH) throw_invalid("flags must be 0 or TW_SMOOTH");
    *column =
        &self.open_column(required(component, "component"), RowLayout(layout), flags == TW_SMOOTH);
  });
}

tw_status tw_column_close(tw_column* column) {
  if (column == nullptr) return TW_OK;
  return with_mirror(handle_of(&column->mirror),
                     [&](UntypedMirror& self) { self.close_column(*column); });
}

tw_status tw_column_read(tw_column* column, tw_entity* entities, void* rows, size_t capacity,
                         size_t* count) {
  return with_column(column, [&](MirrorColumn& self) {
    give_count(self.size(), entities != nullptr || rows != nullptr, capacity, count);
    self.read(entities, rows);
    note_drawing(*column);
  });
}

tw_status tw_column_get(tw_column* column, tw_entity entity, void* row) {
  return with_column(column, [&](MirrorColumn& self) {
    note_drawing(*column);
    return ok_or_none(self.read(tickwire::EntityId(entity), required(row, "row")));
  });
}
