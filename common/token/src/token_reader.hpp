#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "tickwire/token.hpp"

namespace tickwire::detail {

inline constexpr std::size_t max_token_bytes = 8192;
inline constexpr std::size_t max_player_name_bytes = 64;

struct TokenReader {
  /// Throws if the token is not signed with the key, is malformed or is not valid yet. Its expiry
  /// is the caller's to check. No message quotes the token.
  static Claims read(const AuthKey& key, std::string_view token,
                     std::chrono::system_clock::time_point now);
};

}  // namespace tickwire::detail
