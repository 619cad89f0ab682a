#pragma once

#include <chrono>
#include <string_view>

#include "tickwire/token.hpp"

namespace tickwire::detail {

/// Throws if the token is not signed with the key, is malformed or is not valid yet. Its expiry is
/// the caller's to check. No message quotes the token.
Claims read_token(const AuthKey& key, std::string_view token,
                  std::chrono::system_clock::time_point now);

}  // namespace tickwire::detail
