// HTTP/3's header fields, without a dynamic table.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickwire::detail {

using HeaderFields = std::vector<std::pair<std::string, std::string>>;

/// Throws `Error` if the block is malformed, or has more than 128 fields.
HeaderFields decode_header_fields(std::string_view block);
std::string encode_header_fields(const HeaderFields& fields);

}  // namespace tickwire::detail
