#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tickwire/schema.hpp"

#include "schema/typed/blend.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// Which of a schema's types are meant. Each form numbers its types afresh.
enum class SchemaForm : std::uint8_t {
  /// What clients get: no server-only components and no inputs.
  client,
  /// For saves: all but transient components, and no precision.
  full,
  /// Everything, and no precision.
  scene,
};

/// The C++ side of a WireType.
struct LocalType {
  const TypeInfo* info = nullptr;
  /// `info->cpp`: it can construct and copy.
  const ComponentType* type = nullptr;
  TypeKind kind = TypeKind::component;
  TypeNumber number = 0;
  bool transient = false;
  std::vector<FieldMotion> motions;
  bool predicted = false;
  /// Set for the command that is sent for each tick.
  const InputType* input = nullptr;
};

/// One form of a Schema: its WireSchema, and the C++ type behind each type number. Immutable, and
/// cheap to copy. It does not refer to the Schema.
class LocalSchema {
 public:
  /// Throws if the declarations contradict each other.
  LocalSchema(const Schema& schema, SchemaForm form);

  const WireSchema& wire() const;
  /// Indexed by type number.
  const std::vector<LocalType>& types() const;
  /// Null if this form does not have it.
  const LocalType* find(TypeKind kind, const ComponentType& type) const;
  /// The same, but throws if the game has not declared the type as that kind.
  const LocalType& require(TypeKind kind, const ComponentType& type) const;
  /// The command that is sent for each tick, or null.
  const LocalType* each_tick() const;
  /// The predicted components, in order of name.
  const std::vector<const LocalType*>& predicted() const;
  /// Whether encoding a component can call one of the game's Adapters.
  bool has_adapters() const;
  /// The struct behind one of wire().messages(); null if that is not of the form `structure`.
  const TypeInfo* struct_of(std::uint32_t message) const;

  /// These answer alike in every form. `name` is empty for an unnamed component. A type that is
  /// not in the schema is server-only.
  bool server_only(const ComponentType& type, const Key& name) const;
  bool owner_only(const ComponentType& type, const Key& name) const;
  bool server_only_tag(const Key& tag) const;
  bool server_only_relation(const Key& tag) const;
  bool transient(const ComponentType& type) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace tickwire::detail
