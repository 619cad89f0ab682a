#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// Finds a type's lanes by their paths, in which a field can also have a former name. It must not
/// outlive the schema.
class LanePaths {
 public:
  LanePaths(const WireSchema& schema, TypeNumber type);

  /// Throws if no lane has this path.
  std::size_t require(std::string_view path) const;
  /// The innermost field, which holds the number.
  const WireField& field_of(std::size_t lane) const { return *lanes_[lane].field; }

 private:
  /// A field, or if that is null a position in an array.
  struct Step {
    const WireField* field;
    std::uint32_t position;
  };
  struct Leaf {
    const WireField* field;
    std::vector<Step> path;
  };

  void add_items(const WireField& field, std::vector<Step>& path);
  static bool leads_to(std::string_view path, const Leaf& leaf);

  const WireSchema& schema_;
  const WireType& type_;
  std::vector<Leaf> lanes_;
};

}  // namespace tickwire::detail
