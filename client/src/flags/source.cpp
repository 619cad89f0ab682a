#include "client/flags/source.hpp"

#include <filesystem>

#include "cli/command_line.hpp"
#include "platform/utf8_path.hpp"

namespace tickwire::detail {

Address address_argument(const std::string& text) {
  try {
    return Address::parse(text);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

std::optional<Address> source_address(const std::string& source) {
  std::error_code unreadable;
  if (!looks_like_address(source) || std::filesystem::exists(path_from_utf8(source), unreadable)) {
    return std::nullopt;
  }
  return address_argument(source);
}

}  // namespace tickwire::detail
