// Copies what an entity holds from one registry to another, in the game's own types.
#pragma once

#include <optional>
#include <vector>

#include "replication/state/part.hpp"
#include "schema/typed/erased_object.hpp"
#include "schema/typed/local_schema.hpp"
#include "tickwire/registry.hpp"

namespace tickwire::detail {

class TypedMirror;

/// A component, a tag, a link or a relation, as in Part.
struct TypedPart {
  const LocalType* type = nullptr;
  Key key;
  EntityId target;
  /// With a type, once it has been read.
  std::optional<ErasedObject> value;

  /// Nothing if the game does not know the part's type.
  static std::optional<TypedPart> of(TypedMirror& mirror, const Part& part);

  bool is_component() const { return type != nullptr && !target; }
  bool is_predicted() const { return is_component() && key.empty() && type->predicted; }
  /// The entity's own component or link of this name, or null.
  const void* find(const Registry& registry, EntityId id) const;
  /// Takes `value` from there. False if the entity does not hold the part.
  bool read(const Registry& registry, EntityId id);
  /// Each does nothing if the entity or the target is not there.
  void put(Registry& registry, EntityId id) const;
  void remove(Registry& registry, EntityId id) const;
};

/// All that a living entity holds itself, as far as `schema` has the types.
std::vector<TypedPart> parts_of(const Registry& registry, const LocalSchema& schema, EntityId id);
/// The relations and links to an entity, each with its origin. It looks at every entity.
std::vector<std::pair<EntityId, TypedPart>> parts_pointing_at(const Registry& registry,
                                                              const LocalSchema& schema,
                                                              EntityId id);

}  // namespace tickwire::detail
