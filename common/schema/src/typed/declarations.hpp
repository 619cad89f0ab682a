// What a Schema remembers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "schema/typed/blend.hpp"
#include "tickwire/schema.hpp"

namespace tickwire::detail {

/// The precision of everything at or under a path of field positions.
struct PrecisionRule {
  std::vector<std::size_t> path;
  double step = 0;
};

struct FormerFieldName {
  const FieldInfo* field;
  std::string name;
};

/// Of an enumerator, or of an alternative, which has no number.
struct FormerValueName {
  const TypeInfo* type;
  std::optional<std::int64_t> number;
  std::string name;
};

struct Declaration {
  TypeKind kind = TypeKind::component;
  const TypeInfo* info = nullptr;
  std::string name;
  std::vector<std::string> former_names;
  std::vector<FormerFieldName> former_field_names;
  std::vector<PrecisionRule> precisions;
  /// Dotted paths. If only `y` is empty, the position is the first two lanes under `x`.
  std::string position_x;
  std::string position_y;
  std::vector<FieldMotion> motions;
  /// Samples a second, or 0 for every tick.
  double rate = 0;
  /// Set for the command that is sent for each tick.
  const InputType* input = nullptr;
  bool predicted = false;
  bool server_only = false;
  bool owner_only = false;
  bool transient = false;
  std::vector<Key> server_only_names;
  std::vector<Key> owner_only_names;
};

struct Declarations {
  std::string game;
  std::string build;
  /// A deque, because options point at its items.
  std::deque<Declaration> types;
  std::vector<const ComponentType*> transient_types;
  std::vector<Key> server_only_tags;
  std::vector<Key> server_only_relations;
  std::vector<FormerFieldName> former_field_names;
  std::vector<FormerValueName> former_value_names;

  static const Declarations& of(const Schema& schema) { return *schema.declarations_; }
};

/// What `type` converts to in the end; itself if it is not adapted.
inline const TypeInfo& unadapted(const TypeInfo& type) {
  const TypeInfo* plain = &type;
  while (plain->kind == ValueKind::adapted) plain = &plain->item();
  return *plain;
}

}  // namespace tickwire::detail
