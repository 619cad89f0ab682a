#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "tickwire/entity_id.hpp"
#include "tickwire/key.hpp"

namespace tickwire::v1 {
class Part;
}

namespace tickwire::detail {

class WireSchema;

/// Names one thing that an entity holds, as v1::Part does. Parts sort as components, tags, links
/// (relation components), relations.
struct Part {
  enum class Kind { component, tag, link, relation };
  static constexpr std::uint32_t no_type = ~std::uint32_t{0};

  std::uint32_t type = no_type;
  Key key;
  EntityId target;

  Kind kind() const { return static_cast<Kind>((target ? 2 : 0) + (type == no_type ? 1 : 0)); }

  friend std::strong_ordering operator<=>(const Part& a, const Part& b) {
    if (a.kind() != b.kind()) return a.kind() <=> b.kind();
    if (a.type != b.type) return a.type <=> b.type;
    if (!a.key.empty() || !b.key.empty()) {
      if (const auto order = a.key <=> b.key; std::is_neq(order)) return order;
    }
    return a.target <=> b.target;
  }
  friend bool operator==(const Part& a, const Part& b) { return std::is_eq(a <=> b); }
};

/// A part with its plain protobuf value, which is empty for tags and relations.
struct PartValue {
  Part part;
  std::string value;

  friend bool operator==(const PartValue&, const PartValue&) = default;
};

/// Appends the canonical v1::Key.
void put_key(std::string& out, const Key& key);
/// Appends the fields of v1::Part that name `part`.
void put_part(std::string& out, const Part& part);
/// Throws if `proto` names no part of a component type of `schema`, nor a tag or relation.
Part part_from_proto(const v1::Part& proto, const WireSchema& schema);

}  // namespace tickwire::detail
