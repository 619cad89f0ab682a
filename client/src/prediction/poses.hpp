#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "client/prediction/reel.hpp"
#include "view/typed_part.hpp"

namespace tickwire::detail {

/// One entity's predicted components, in the order of LocalSchema::predicted.
struct Pose {
  std::vector<std::optional<ErasedObject>> values;
  /// If it is predicted to be born: all that it had at the end of that step.
  std::shared_ptr<const std::vector<TypedPart>> born_with;

  static Pose of(const Registry& registry, const LocalSchema& schema, EntityId id);
};

/// The predicted entities after one step, by their PictureIds.
using Poses = std::map<EntityId, Pose>;

/// What to draw at a time between two steps. An entity that a later step makes is already there.
Poses poses_at(const Reel<Poses>& reel, double time, const LocalSchema& schema);

}  // namespace tickwire::detail
