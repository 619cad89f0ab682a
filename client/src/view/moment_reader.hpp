#pragma once

#include <optional>
#include <vector>

#include "tickwire/detail/change_times.hpp"
#include "view/moment.hpp"
#include "view/picture_ids.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire::detail {

/// Makes a Moment of each tick that a mirror applies.
class MomentReader {
 public:
  MomentReader(TypedMirror& mirror, PictureIds& ids)
      : mirror_(mirror), ids_(ids), times_(mirror.local().types().size()) {}

  /// One that brings all that the mirror has now.
  Moment whole_mirror();
  /// Before the mirror applies the tick, and after. `player` is whose births may be predicted.
  void begin(const ChangeLog& log);
  Moment end(const ChangeLog& log, std::optional<PlayerId> player);

 private:
  void note_old_value(EntityId id, const TypedPart& name);
  void add_entity(EntityId id);
  void add_edit(std::vector<Moment::Edit>& edits, EntityId id, TypedPart part);
  void add_changes(const ChangeLog& log);
  void finish_glides(const ChangeLog& log);
  void add_events(const ChangeLog& log);

  TypedMirror& mirror_;
  PictureIds& ids_;
  // By local type.
  std::vector<ChangeTimes> times_;
  std::uint64_t restarts_ = 0;
  // Until `finish_glides`, its glides have the room's ids.
  Moment moment_;
};

}  // namespace tickwire::detail
