#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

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

/// The recent and the predicted steps. Each has the number of the input that led to it.
class Reel {
 public:
  bool empty() const { return steps_.empty(); }
  const Poses& newest() const { return steps_.back(); }
  /// Null if it does not have that step.
  const Poses* find(std::uint64_t number) const;

  void add(Poses step) {
    steps_.push_back(std::move(step));
    ++newest_;
  }
  /// Gives the newest step this number, and the others those before it.
  void renumber(std::uint64_t newest) { newest_ = newest; }
  void forget_before(std::uint64_t number);

  /// What to draw at a time between two steps. An entity that a later step makes is already there.
  Poses at(double time, const LocalSchema& schema) const;

 private:
  std::deque<Poses> steps_;
  std::uint64_t newest_ = 0;
};

}  // namespace tickwire::detail
