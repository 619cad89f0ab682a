#pragma once

#include <vector>

#include "schema/wire/wire_schema.hpp"
#include "typed/declarations.hpp"

namespace tickwire::detail {

/// A message's fields are in the order of its TypeInfo's, so that the two can be walked together.
struct BuiltTables {
  /// Without positions, which need the lanes.
  WireTables tables;
  /// For each message, its struct or null.
  std::vector<const TypeInfo*> structs;
};

/// Derives the tables for `types`, and for nothing that they do not contain.
BuiltTables build_tables(const Declarations& declarations,
                         const std::vector<const Declaration*>& types, bool with_precision);

}  // namespace tickwire::detail
