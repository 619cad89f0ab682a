#include "prediction/reel.hpp"

#include <algorithm>
#include <cmath>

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

const Poses* Reel::find(std::uint64_t number) const {
  if (number > newest_ || newest_ - number >= steps_.size()) return nullptr;
  return &steps_[steps_.size() - 1 - (newest_ - number)];
}

void Reel::forget_before(std::uint64_t number) {
  while (steps_.size() > 1 && newest_ + 1 < number + steps_.size()) steps_.pop_front();
}

Poses Reel::at(double time, const LocalSchema& schema) const {
  Poses poses;
  if (steps_.empty()) return poses;
  const auto last = static_cast<double>(steps_.size() - 1);
  const double place = std::clamp(time - static_cast<double>(newest_) + last, 0.0, last);
  const auto first = static_cast<std::size_t>(place);
  for (std::size_t step = first; step < steps_.size(); ++step) {
    const Poses& next = steps_[std::min(step + 1, steps_.size() - 1)];
    for (const auto& [id, pose] : steps_[step]) {
      if (poses.contains(id)) continue;
      const auto later = next.find(id);
      poses[id] = pose_between(pose, later != next.end() ? &later->second : nullptr,
                               step == first ? place - std::floor(place) : 0, schema);
    }
  }
  return poses;
}

}  // namespace tickwire::detail
