// Reads JSON as people write it.
#pragma once

#include <cstdint>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "tickwire/detail/type_info.hpp"

#include "schema/wire/memory_meter.hpp"

namespace tickwire::detail {

/// Accepts a BOM, comments and trailing commas. Refuses a repeated key, and nesting past 256.
/// An error begins with `line N: ` if the text has more than one line.
nlohmann::json parse_json(std::string_view text, MemoryLimit limit = {});

/// The lane of an integer of the given kind, written as 50, 50.0 or "50". Throws on anything else.
std::int64_t integer_from_json(const nlohmann::json& json, ValueKind kind);

/// Throws `expected WANTED, got ...`.
[[noreturn]] void throw_expected(std::string_view wanted, const nlohmann::json& got);

}  // namespace tickwire::detail
