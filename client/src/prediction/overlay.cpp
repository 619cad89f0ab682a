#include "prediction/overlay.hpp"

namespace tickwire::detail {

Overlay::Overlay(Client& client, TypedMirror& mirror, PictureIds& ids, Picture& picture,
                 const std::function<void(Systems&)>& add_systems, ViewOptions options)
    : mirror_(mirror),
      schema_(mirror.local()),
      ids_(ids),
      picture_(picture),
      smoothing_(options.smoothing.count()),
      forecast_(client, mirror, ids, add_systems, std::move(options.also_predict)) {}

std::optional<ConstEntity> Overlay::in_mirror(EntityId picture_id) const {
  return mirror_.registry().find(ids_.room_id(picture_id));
}

void Overlay::note_tick(const ChangeLog& log, const Moment& moment) {
  forecast_.note_tick(log, moment.jumps);
  for (const auto& [id, why] : moment.removed) {
    if (why == Removal::out_of_view && picture_.ahead().contains(id)) out_of_view_.insert(id);
  }
}

void Overlay::begin_frame() {
  const auto rollback = forecast_.update(picture_.thrown());
  poses_ = poses_at(forecast_.reel(), forecast_.time(), schema_);
  if (rollback) ease_corrections(*rollback);
  let_go();
  for (const auto& [id, pose] : poses_) {
    if (!picture_.has(id) || !picture_.ahead().insert(id).second) continue;
    for (const LocalType* type : schema_.predicted()) picture_.ease(id, *type);
  }
}

void Overlay::ease_corrections(const Forecast::Rollback& rollback) {
  for (const auto& [id, pose] : poses_at(rollback.before, forecast_.time(), schema_)) {
    if (!poses_.contains(id) || !picture_.ahead().contains(id)) continue;
    for (std::size_t kind = 0; kind < pose.values.size(); ++kind) {
      if (const auto& value = pose.values[kind]) {
        picture_.ease(id, *schema_.predicted()[kind], value->get());
      }
    }
  }
  for (const auto& [id, type, before, after] : rollback.corrections) {
    if (const auto entity = picture_.registry().find(id)) {
      correction_hooks_.run(picture_.thrown(), type, *entity, before, after);
    }
  }
}

// An entity that is no longer drawn ahead has either died there, or is no longer predicted.
void Overlay::let_go() {
  std::vector<std::pair<EntityId, Removal>> gone;
  std::vector<EntityId> handed_back;
  for (const EntityId id : picture_.ahead()) {
    if (poses_.contains(id)) continue;
    if (in_mirror(id) && !forecast_.covers(id)) {
      handed_back.push_back(id);
    } else {
      gone.emplace_back(id, out_of_view_.contains(id) ? Removal::out_of_view : Removal::destroyed);
      picture_.hidden()[id];
    }
  }
  out_of_view_.clear();
  if (!gone.empty()) picture_.remove(gone);
  picture_.edit([&] {
    for (const EntityId id : handed_back) {
      for (const LocalType* type : schema_.predicted()) picture_.ease(id, *type);
      draw(id, Pose::of(mirror_.registry(), schema_, ids_.room_id(id)));
      picture_.ahead().erase(id);
    }
  });
}

// For a birth, and for an entity whose predicted death has not come true.
void Overlay::bring_in(EntityId id, const Pose* pose) {
  if (const auto entity = in_mirror(id)) {
    picture_.create(id, entity->uid());
    for (TypedPart& part : parts_of(mirror_.registry(), schema_, *entity)) {
      part.target = ids_.of(part.target);
      picture_.put(id, part);
    }
    for (auto& [origin, part] : parts_pointing_at(mirror_.registry(), schema_, *entity)) {
      part.target = id;
      picture_.put(ids_.of(origin), part);
    }
  } else if (pose != nullptr && pose->born_with && ids_.is_awaited(id)) {
    picture_.create(id, {});
    for (const TypedPart& part : *pose->born_with) picture_.put(id, part);
  } else {
    return;
  }
  picture_.hidden().erase(id);
}

void Overlay::draw(EntityId id, const Pose& pose) {
  for (std::size_t kind = 0; kind < pose.values.size(); ++kind) {
    TypedPart part{schema_.predicted()[kind]};
    const bool is_there = part.find(picture_.registry(), id) != nullptr;
    const auto& value = pose.values[kind];
    if (value && is_there) {
      picture_.write(id, part, value->get());
    } else if (value) {
      part.value.emplace(*part.type->type, value->get());
      picture_.put(id, part);
    } else if (is_there) {
      picture_.take(id, part);
    }
  }
}

void Overlay::review_hidden(std::uint64_t shown_tick) {
  auto& hidden = picture_.hidden();
  for (auto entry = hidden.begin(); entry != hidden.end();) {
    auto& [id, lost_at] = *entry++;
    const EntityId copy = id;
    if (in_mirror(id) || ids_.is_awaited(id)) {
      lost_at.reset();
      if (in_mirror(id) && !forecast_.covers(id)) bring_in(copy, nullptr);
    } else if (!lost_at) {
      lost_at = mirror_.tick();
    } else if (*lost_at <= shown_tick) {
      hidden.erase(copy);
    }
  }
}

void Overlay::end_frame(std::uint64_t shown_tick) {
  const double kept = smoothing_.kept_at(forecast_.now());
  picture_.edit([&] {
    review_hidden(shown_tick);
    for (const auto& [id, pose] : poses_) {
      // Any other entity appears when the picture reaches it.
      const bool appears_now = ids_.stands_in(id) || picture_.hidden().contains(id);
      if (!picture_.has(id) && appears_now) bring_in(id, &pose);
      if (!picture_.has(id)) continue;
      picture_.ahead().insert(id);
      draw(id, pose);
    }
    picture_.smooth(kept);
  });
}

}  // namespace tickwire::detail
