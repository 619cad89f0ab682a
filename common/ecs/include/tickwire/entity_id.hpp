#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>

namespace tickwire {

/// Names an entity. It is a plain value that components can store and the wire carries. The
/// default is the null id, which names nothing. The id of a destroyed entity is never used again.
class EntityId {
 public:
  /// Keeps every id below 2^53, so that JSON holds it exactly.
  static constexpr std::uint32_t max_generation = (1U << 21U) - 1;

  constexpr EntityId() = default;
  constexpr explicit EntityId(std::uint64_t value) : value_(value) {}
  constexpr EntityId(std::uint32_t index, std::uint32_t generation)
      : value_((std::uint64_t{generation} << 32U) | index) {}

  /// The id of every registry's global entity.
  static constexpr EntityId global() { return {0, 1}; }

  /// The number that JSON and the wire show. A fresh registry's entities are 1, 2, 3...
  constexpr std::uint64_t value() const { return value_; }
  /// Small, and unique among living entities: good for indexing an array.
  constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(value_); }
  /// How many entities had this index before.
  constexpr std::uint32_t generation() const { return static_cast<std::uint32_t>(value_ >> 32U); }

  /// False for the null id. It says nothing about whether the entity is alive.
  constexpr explicit operator bool() const { return value_ != 0; }
  friend constexpr auto operator<=>(EntityId, EntityId) = default;
  /// Prints `value`.
  friend std::ostream& operator<<(std::ostream& out, EntityId id);

 private:
  std::uint64_t value_ = 0;
};

}  // namespace tickwire

template <>
struct std::hash<tickwire::EntityId> {
  std::size_t operator()(tickwire::EntityId id) const noexcept {
    return std::hash<std::uint64_t>{}(id.value());
  }
};
