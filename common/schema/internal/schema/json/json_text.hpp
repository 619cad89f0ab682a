// Writes JSON straight into a string, since a tree would cost more than the tick that it shows.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// Appends a quoted string. Control characters are escaped, and invalid UTF-8 becomes U+FFFD.
void append_json_string(std::string_view text, std::string& out);

/// Each appends the shortest form that reads back exactly. Integers past 2^53 are strings, as are
/// "NaN", "Infinity" and "-Infinity".
void append_json_number(std::int64_t number, std::string& out);
void append_json_number(std::uint64_t number, std::string& out);
void append_json_number(float number, std::string& out);
void append_json_number(double number, std::string& out);

/// Someone's text for an error message: quoted, escaped, and cut short if it is long.
std::string quote(std::string_view text);

}  // namespace tickwire::detail
