#pragma once

#include <string>

#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {

/// A C# source file with a struct for each of a game's types, for the library in client/dotnet.
/// Without a `name_space` it takes the game's name.
std::string csharp_file(const WireSchema& schema, const std::string& name_space);
/// Throws UsageError unless it is empty or names with dots between them.
void check_csharp_namespace(const std::string& name_space);

}  // namespace tickwire::detail
