#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "client/prediction/smoothing.hpp"
#include "prediction/forecast.hpp"
#include "tickwire/view.hpp"
#include "view/moment.hpp"
#include "view/picture.hpp"

namespace tickwire::detail {

/// Draws a forecast's entities over the room's ticks, and hands them back when it ends.
class Overlay {
 public:
  using CorrectionHooks = HookList<const LocalType*, ConstEntity, const void*, const void*>;

  Overlay(Client& client, TypedMirror& mirror, PictureIds& ids, Picture& picture,
          const std::function<void(Systems&)>& add_systems, ViewOptions options);

  std::optional<PlayerId> player() const { return forecast_.player(); }
  CorrectionHooks& correction_hooks() { return correction_hooks_; }

  void note_tick(const ChangeLog& log, const Moment& moment);
  /// Before the room's ticks are drawn, and after, with the last of them that the picture shows.
  void begin_frame();
  void end_frame(std::uint64_t shown_tick);

 private:
  std::optional<ConstEntity> in_mirror(EntityId picture_id) const;
  void ease_corrections(const Forecast::Rollback& rollback);
  void let_go();
  void bring_in(EntityId id, const Pose* pose);
  void draw(EntityId id, const Pose& pose);
  void review_hidden(std::uint64_t shown_tick);

  TypedMirror& mirror_;
  const LocalSchema& schema_;
  PictureIds& ids_;
  Picture& picture_;
  Smoothing smoothing_;
  Forecast forecast_;
  CorrectionHooks correction_hooks_;
  // What this frame draws.
  Poses poses_;
  // Predicted entities that have gone out of view since the last frame.
  std::set<EntityId> out_of_view_;
};

}  // namespace tickwire::detail
