#pragma once

#include <cstddef>

#include "tickwire/detail/access.hpp"

#include "schema/typed/local_schema.hpp"
#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// Fills a registry from untrusted input, and throws once it is past a memory limit. A few bytes
/// can stand for a large struct, or for a pool of its own.
class RegistryMeter {
 public:
  RegistryMeter(Registry& registry, LocalSchema schema, MemoryLimit limit);

  const MemoryLimit& limit() const { return storage_.limit(); }

  /// These do what those of Access do. `owned` is what the decoder said that `value` owns.
  Entity create(EntityId id, const Key& uid);
  void set(EntityId id, Pool& pool, void* value, std::size_t owned);
  void set_link(EntityId origin, const ComponentType& type, const Key& name, EntityId target,
                void* value, std::size_t owned);
  /// Call it after adding a tag or a relation.
  void note_edge();

 private:
  void charge(std::size_t storage, std::size_t owned);
  std::size_t owned_by_components() const;

  Registry& registry_;
  LocalSchema schema_;
  // Two, because the first is charged far more than it takes, but is quick to measure.
  MemoryMeter storage_;
  MemoryMeter owned_;
};

/// About how many bytes the strings and containers in an object own.
std::size_t owned_bytes(const TypeInfo& type, const void* object);

}  // namespace tickwire::detail
