#include "prediction/poses.hpp"

#include <algorithm>

namespace tickwire::detail {
namespace {

Pose pose_between(const Pose& from, const Pose* to, double fraction, const LocalSchema& schema) {
  Pose pose{{}, from.born_with};
  pose.values.resize(from.values.size());
  for (std::size_t kind = 0; kind < pose.values.size(); ++kind) {
    const LocalType& type = *schema.predicted()[kind];
    const auto& first = from.values[kind];
    const auto& last = to != nullptr ? to->values[kind] : first;
    if (!first) continue;
    blend(*type.info, type.motions, first->get(), last ? last->get() : first->get(), fraction,
          pose.values[kind].emplace(*type.type).get());
  }
  return pose;
}

}  // namespace

Pose Pose::of(const Registry& registry, const LocalSchema& schema, EntityId id) {
  Pose pose;
  pose.values.reserve(schema.predicted().size());
  for (const LocalType* type : schema.predicted()) {
    TypedPart part{type};
    part.read(registry, id);
    pose.values.push_back(std::move(part.value));
  }
  return pose;
}

Poses poses_at(const Reel<Poses>& reel, double time, const LocalSchema& schema) {
  Poses poses;
  if (reel.empty()) return poses;
  const std::deque<Poses>& steps = reel.states();
  const auto [first, fraction] = reel.place_of(time);
  for (std::size_t step = first; step < steps.size(); ++step) {
    const Poses& next = steps[std::min(step + 1, steps.size() - 1)];
    for (const auto& [id, pose] : steps[step]) {
      if (poses.contains(id)) continue;
      const auto later = next.find(id);
      poses[id] = pose_between(pose, later != next.end() ? &later->second : nullptr,
                               step == first ? fraction : 0, schema);
    }
  }
  return poses;
}

}  // namespace tickwire::detail
