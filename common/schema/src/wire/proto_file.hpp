// A schema as a protobuf file of the game's own.
#pragma once

#include <string>

#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

std::string package_of(const WireSchema& schema);
/// A serialized google.protobuf.FileDescriptorSet.
std::string descriptors_of(const WireSchema& schema);

}  // namespace tickwire::detail
