// The shape of a C++ type as data, so that everything which walks a value is compiled code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <typeinfo>

#include "tickwire/detail/component_type.hpp"

namespace tickwire::detail {

/// Up to `structure` these are the numbers of v1::FieldType::Kind.
enum class ValueKind : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64,
  entity,
  enumeration,
  string,
  structure,
  array,
  vector,
  optional,
  map,
  variant,
  adapted,
};

struct TypeInfo;

/// A function, so that a type can contain itself.
using TypeRef = const TypeInfo& (*)();

/// A member of a struct, or an alternative of a variant (which has only a `type`).
struct FieldInfo {
  TypeRef type = nullptr;
  const char* name = nullptr;
  std::size_t offset = 0;
  /// The struct that declares it, which is a base class for an inherited member.
  const std::type_info* owner = nullptr;
};

struct EnumeratorInfo {
  const char* name;
  std::int64_t number;
};

/// Borrows a callable that takes one item of a container. `key` is null except in a map, and
/// `index` is zero except in a variant.
template <class Pointer>
class ItemCallback {
 public:
  template <class Callable>
  ItemCallback(const Callable& callable)
      : callable_(&callable),
        call_([](const void* self, Pointer item, Pointer key, std::size_t index) {
          (*static_cast<const Callable*>(self))(item, key, index);
        }) {}

  void operator()(Pointer item, Pointer key = nullptr, std::size_t index = 0) const {
    call_(callable_, item, key, index);
  }

 private:
  const void* callable_;
  void (*call_)(const void*, Pointer, Pointer, std::size_t);
};

using ItemReader = ItemCallback<const void*>;
using ItemWriter = ItemCallback<void*>;

/// An adapted type is a container of exactly one item: what it converts to.
struct TypeInfo {
  ValueKind kind = ValueKind::structure;
  /// How a number lies in memory: `kind`, or an enum's underlying type.
  ValueKind storage = ValueKind::structure;
  const ComponentType* cpp = nullptr;
  void (*assign)(void* to, const void* from) = nullptr;

  std::span<const FieldInfo> fields;
  /// Empty for an enum that is not described.
  std::span<const EnumeratorInfo> enumerators;
  TypeRef item = nullptr;
  TypeRef key = nullptr;
  /// Of an array, whose items lie one after another and need none of the functions below.
  std::size_t length = 0;
  /// Of a set or a linked list, which allocates each item by itself.
  bool has_nodes = false;
  bool is_set = false;
  bool is_pair = false;

  /// Calls `reader` for each item.
  void (*read)(const void* container, ItemReader reader) = nullptr;
  /// Has `writer` fill in a new item, and stores it. `index` chooses a variant's alternative.
  void (*add)(void* container, std::size_t index, ItemWriter writer) = nullptr;
  /// Empties a vector, an optional or a map.
  void (*clear)(void* container) = nullptr;
};

}  // namespace tickwire::detail
