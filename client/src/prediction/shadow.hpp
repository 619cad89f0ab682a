#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <vector>

#include "prediction/poses.hpp"
#include "tickwire/input.hpp"
#include "view/picture_ids.hpp"
#include "view/typed_mirror.hpp"

namespace tickwire::detail {

/// A registry of just the predicted entities, their prefabs and the variables, and the game's
/// shared systems that run on it. Entities from the mirror have the room's ids.
class Shadow {
 public:
  /// One tick's input.
  struct Turn {
    const void* input;
    const void* previous;
    /// As the room numbers it.
    std::uint64_t sequence;
    std::uint64_t tick;
    bool replayed;
  };

  Shadow(TypedMirror& mirror, PictureIds& ids, const std::function<void(Systems&)>& add_systems);

  /// Starts again from the mirror, with the entities and the values of `poses`.
  void restore(const Poses& poses, PlayerId player);
  /// Takes over what a tick has changed of all but the predicted components.
  void follow(const ChangeLog& log);
  /// Runs the systems once. Leaves what one throws in `thrown`, unless that has something.
  Poses step(const Turn& turn, std::exception_ptr& thrown);

 private:
  struct Member {
    EntityId picture_id;
    std::shared_ptr<const std::vector<TypedPart>> born_with;
  };

  void clear();
  void follow_part(EntityId id, const Part& part);
  bool is_controlled(EntityId id) const;
  void adopt_births(std::uint64_t sequence);

  TypedMirror& mirror_;
  const LocalSchema& schema_;
  PictureIds& ids_;
  Registry registry_;
  Systems systems_;
  PlayerId player_{};
  bool restored_ = true;
  // The predicted entities, by their ids here.
  std::map<EntityId, Member> members_;
  // All that were copied from the mirror, in order. An entity made here can have the id of another.
  std::vector<EntityId> copied_;
  std::vector<EntityId> born_;
};

}  // namespace tickwire::detail
