// What a person calls an entity, and which entities an event speaks of.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "replication/receive/change_log.hpp"
#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// The ids and the texts in a value, at any depth.
struct Mentions {
  /// The texts point into `value`. Throws if that is malformed.
  static Mentions in(const WireSchema& schema, TypeNumber type, std::string_view value);

  /// Whether it has that id, or that name if it is not empty.
  bool include(EntityId id, std::string_view name) const;

  std::vector<EntityId> ids;
  std::vector<std::string_view> texts;
};

/// An entity's name is its uid, or else a component's text field `name`. It is still known in the
/// tick in which the entity goes, whose events often tell why.
class EntityNames {
 public:
  explicit EntityNames(const WireSchema& schema);

  /// Call it for each tick. `state` is as `log` left it.
  void follow(const WireState& state, const ChangeLog& log);
  /// Empty if it has none.
  std::string_view of(EntityId id) const;

 private:
  void read(const WireState& state, EntityId id);

  /// The component types that have such a field, with that field.
  std::vector<std::pair<TypeNumber, WireField>> fields_;
  std::unordered_map<EntityId, std::string> names_;
  std::vector<EntityId> leaving_;
};

}  // namespace tickwire::detail
