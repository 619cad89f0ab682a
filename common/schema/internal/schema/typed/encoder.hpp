#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "schema/typed/local_schema.hpp"

namespace tickwire::detail {

/// Turns objects of one C++ type into canonical bytes and lanes. Immutable, cheap to copy, and
/// independent of its arguments. It throws only for a value nested deeper than max_nesting.
class Encoder {
 public:
  Encoder(const LocalSchema& schema, TypeNumber type);

  /// Appends the plain message.
  void encode(const void* object, std::string& out) const;
  /// Appends the fields that are not lanes.
  void write_rest(const void* object, std::string& out) const;
  /// Writes one row of lanes for each object.
  void read_lanes(const void* const* objects, std::size_t count, std::int64_t* rows) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// The bytes of a default-constructed struct, for JsonContext::item_base.
std::string default_message(const LocalSchema& schema, std::uint32_t message);

}  // namespace tickwire::detail
