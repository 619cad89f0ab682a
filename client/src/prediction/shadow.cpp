#include "prediction/shadow.hpp"

#include <algorithm>
#include <set>

namespace tickwire::detail {

Shadow::Shadow(TypedMirror& mirror, PictureIds& ids,
               const std::function<void(Systems&)>& add_systems)
    : mirror_(mirror), schema_(mirror.local()), ids_(ids) {
  add_systems(systems_);
  registry_.on_create([this](Entity entity) { born_.push_back(entity); });
}

void Shadow::clear() {
  for (const EntityId id : Access::entities(registry_)) {
    if (id != EntityId::global()) Access::erase(registry_, id);
  }
  for (const TypedPart& part : parts_of(registry_, schema_, EntityId::global())) {
    part.remove(registry_, EntityId::global());
  }
  members_.clear();
}

void Shadow::restore(const Poses& poses, PlayerId player) {
  const Registry& world = mirror_.registry();
  clear();
  player_ = player;
  restored_ = true;
  std::set<EntityId> wanted{EntityId::global()};
  for (const auto& [picture_id, pose] : poses) {
    EntityId id = ids_.room_id(picture_id);
    members_[id] = {picture_id};
    while (id && wanted.insert(id).second) id = Access::parent(world, id);
  }
  copied_.assign(wanted.begin(), wanted.end());
  for (const EntityId id : copied_) {
    if (id != EntityId::global()) Access::create(registry_, id, world.get(id).uid());
  }
  for (const EntityId id : copied_) {
    for (const TypedPart& part : parts_of(world, schema_, id)) part.put(registry_, id);
  }
  for (const auto& [id, member] : members_) {
    const Pose& pose = poses.at(member.picture_id);
    for (std::size_t kind = 0; kind < pose.values.size(); ++kind) {
      const LocalType& type = *schema_.predicted()[kind];
      if (const auto& value = pose.values[kind]) {
        type.info->assign(Access::pool(registry_, *type.type).find(id.index()), value->get());
      }
    }
    const Entity entity = registry_.get(id);
    const auto* mark = entity.owns<Controller>() ? entity.try_get<const Controller>() : nullptr;
    if (id == mirror_.me() || (mark != nullptr && mark->player == player)) {
      entity.set(owned_by(player));
    }
  }
}

void Shadow::follow_part(EntityId id, const Part& part) {
  if (!std::ranges::binary_search(copied_, id)) return;
  auto typed = TypedPart::of(mirror_, part);
  if (!typed || (typed->is_predicted() && members_.contains(id))) return;
  if (part.target && !std::ranges::binary_search(copied_, part.target)) return;
  typed->read(mirror_.registry(), id) ? typed->put(registry_, id) : typed->remove(registry_, id);
}

void Shadow::follow(const ChangeLog& log) {
  for (const ChangeLog::Column& column : log.columns) {
    for (std::size_t i = 0; i < column.count; ++i) {
      follow_part(log.column_ids[column.first + i], column.part);
    }
  }
  for (const ChangeLog::Change& change : log.changes) follow_part(change.id, change.part);
}

bool Shadow::is_controlled(EntityId id) const {
  const ConstEntity entity = registry_.get(id);
  return entity.owns<Owner>() && entity.get<Owner>().player == player_;
}

// The room marks only what the player owns, so any other birth is never matched, and goes once the
// room has answered its input.
void Shadow::adopt_births(std::uint64_t sequence) {
  BirthCounter owned(sequence);
  BirthCounter others(sequence);
  std::vector<EntityId> adopted;
  for (const EntityId id : born_) {
    const auto kind = registry_.find(id) ? predicted_kind(schema_, registry_, id) : std::nullopt;
    if (!kind) {
      // Nothing would compare it, draw it or take it away.
      Access::erase(registry_, id);
      continue;
    }
    const Birth birth = is_controlled(id) ? owned.next(*kind) : others.next(~*kind);
    members_[id] = {ids_.of(birth)};
    adopted.push_back(id);
  }
  for (const EntityId id : adopted) {
    std::vector<TypedPart> parts = parts_of(registry_, schema_, id);
    for (TypedPart& part : parts) {
      const auto member = members_.find(part.target);
      part.target = member != members_.end() ? member->second.picture_id : ids_.of(part.target);
    }
    members_[id].born_with = std::make_shared<const std::vector<TypedPart>>(std::move(parts));
  }
}

Poses Shadow::step(const Turn& turn, std::exception_ptr& thrown) {
  const InputType& input = *schema_.each_tick()->input;
  const Step step{1 / mirror_.tick_rate(), turn.tick, mirror_.registry(),
                  std::exchange(restored_, false), turn.replayed};
  born_.clear();
  try {
    for (const auto& [id, member] : members_) {
      if (is_controlled(id)) input.give(registry_.get(id), turn.input, turn.previous, player_);
    }
    Access::run(systems_, registry_, nullptr, &step);
  } catch (...) {
    if (!thrown) thrown = std::current_exception();
  }
  std::erase_if(members_, [this](const auto& member) { return !registry_.find(member.first); });
  adopt_births(turn.sequence);
  Poses poses;
  for (const auto& [id, member] : members_) {
    Pose& pose = poses[member.picture_id] = Pose::of(registry_, schema_, id);
    pose.born_with = member.born_with;
  }
  return poses;
}

}  // namespace tickwire::detail
