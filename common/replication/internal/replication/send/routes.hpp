#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "replication/state/group.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/local_schema.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

/// Says where the things in a registry go on the wire, if anywhere.
class Routes {
 public:
  struct Route {
    Part part;
    Layer layer;
  };

  Routes(Registry& registry, LocalSchema schema);

  const LocalSchema& schema() const { return schema_; }
  const Encoder& encoder(TypeNumber type) const { return *types_[type].encoder; }

  /// Null if clients do not get this pool. Valid until the next call.
  const Route* of(const Pool& pool);
  /// Nothing if clients do not get links with this component.
  std::optional<Route> of_link(const ComponentType& type, const Key& name, EntityId target) const;
  /// The pool behind a table.
  const Pool& pool(const Part& part) const;
  /// Whether any route so far has led to the owner's layer.
  bool has_owner_only() const { return has_owner_only_; }

 private:
  struct Type {
    std::optional<Encoder> encoder;
    Pool* unnamed = nullptr;
  };
  struct Cached {
    std::uint64_t serial = 0;
    std::optional<Route> route;
  };

  Registry& registry_;
  LocalSchema schema_;
  std::vector<Type> types_;
  // By pool number.
  std::vector<Cached> cache_;
  mutable bool has_owner_only_ = false;
};

}  // namespace tickwire::detail
