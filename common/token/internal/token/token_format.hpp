// What those who sign tokens and those who read them agree on.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "tickwire/token.hpp"

namespace tickwire::detail {

inline constexpr std::size_t max_token_bytes = 8192;
inline constexpr std::size_t max_player_name_bytes = 64;

/// Whether Tickwire gives this claim a meaning, so that it cannot be a custom one.
bool is_own_claim(std::string_view name);
/// Throws if no player can have this name.
void check_bearer_name(const std::string& name);

struct TokenSigner {
  /// Whether `signature` is the last part of a token of HS256 that begins with `text`. The time
  /// that it takes says nothing of the right one.
  static bool has_signed(const AuthKey& key, std::string_view text, std::string_view signature);
  /// Empty if it is not from a file.
  static const std::filesystem::path& file_of(const AuthKey& key) { return key.file_; }
};

}  // namespace tickwire::detail
