#pragma once

#include <optional>
#include <string>

#include "net/address.hpp"

namespace tickwire::detail {

/// Throws UsageError if `text` is malformed.
Address address_argument(const std::string& text);

/// The address that a SOURCE names, or nothing if it names a file. One that exists wins.
std::optional<Address> source_address(const std::string& source);

}  // namespace tickwire::detail
