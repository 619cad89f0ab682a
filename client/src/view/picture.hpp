#pragma once

#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "view/typed_part.hpp"

namespace tickwire::detail {

/// A view's registry, into which the room's past ticks and the prediction both draw. It keeps the
/// two apart, smooths the jumps between them, and runs the game's hooks. Its ids are PictureIds.
///
/// No call throws what a hook does: that is kept for `thrown`.
class Picture {
 public:
  explicit Picture(Registry& registry) : registry_(registry) {}

  const Registry& registry() const { return registry_; }
  bool has(EntityId id) const { return registry_.find(id).has_value(); }

  /// The entities whose predicted components the room's ticks must leave alone.
  std::set<EntityId>& ahead() { return ahead_; }
  /// Those that the prediction has taken away, and that the room's ticks must not bring back. Each
  /// has the tick by which the mirror had lost it too, once it has.
  std::map<EntityId, std::optional<std::uint64_t>>& hidden() { return hidden_; }
  bool is_predicted(EntityId id, const TypedPart& part) const {
    return part.is_predicted() && ahead_.contains(id);
  }

  /// Runs `edits`, which may use the five calls after it, and then the hooks for all of them.
  void edit(const std::function<void()>& edits);
  /// Does nothing if it is there.
  void create(EntityId id, const Key& uid);
  void put(EntityId id, const TypedPart& part);
  void take(EntityId id, const TypedPart& part);
  /// Changes a component, if the entity has it.
  void write(EntityId id, const TypedPart& name, const void* value);
  /// Draws the components that are being smoothed, with `kept` of each one's jump left.
  void smooth(double kept);

  /// Outside `edit`. Removal hooks run first, on the intact picture.
  void remove(const std::vector<std::pair<EntityId, Removal>>& entities);
  void clear();

  /// The next value of this unnamed component will glide in from the one that it has now, or from
  /// where `value` would have put it.
  void ease(EntityId id, const LocalType& type, const void* value = nullptr);

  std::exception_ptr& thrown() { return thrown_; }

 private:
  struct Easing {
    /// What would be drawn without it.
    ErasedObject value;
    /// The way from there to what is drawn.
    Reals offset;
    /// Until the next `smooth`: the value that `value` has jumped from.
    std::optional<ErasedObject> from;
    /// How much of the last jump is left.
    double left = 1;
  };

  template <class Step>
  void guarded(const Step& step);
  Easing* easing_of(EntityId id, const TypedPart& name);
  void draw(EntityId id, const TypedPart& name, const void* value);

  Registry& registry_;
  std::set<EntityId> ahead_;
  std::map<EntityId, std::optional<std::uint64_t>> hidden_;
  std::map<std::pair<EntityId, const LocalType*>, Easing> easings_;
  std::exception_ptr thrown_;
};

}  // namespace tickwire::detail
