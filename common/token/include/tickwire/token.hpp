// Tokens that let a client into a server that has a key. A matchmaker links tickwire::token alone.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tickwire {
namespace detail {
struct TokenSigner;
}

enum class Role {
  /// Sees all replicated state, and can send no command.
  spectator,
  /// Has an entity, and sees what the game grants.
  player,
};

/// What a token says of its bearer.
struct Claims {
  /// UTF-8, from 1 to 64 bytes.
  std::string name;
  Role role = Role::player;
  /// The only room that it opens. Empty means any.
  std::string room;
  /// In whole seconds. A client that is in by then stays in.
  std::chrono::system_clock::time_point expires =
      std::chrono::system_clock::now() + std::chrono::hours{1};
  /// The game's own claims, for its admission check. One that is not a string reads as JSON text.
  std::map<std::string, std::string> custom;
};

/// The secret that a server shares with whoever makes its tokens.
class AuthKey {
 public:
  /// Throws if it is shorter than 32 bytes, or is a public key or a certificate.
  explicit AuthKey(std::string secret);
  /// The file's bytes, without a byte order mark or the line ends at its end. A server also takes
  /// tokens from a signer that has kept those, or has dropped the blanks around the key.
  static AuthKey from_file(const std::filesystem::path& file);

  /// A JSON Web Token, signed with HS256. Anyone who holds it can read it. Throws if no server
  /// would take it.
  std::string sign(const Claims& claims) const;

 private:
  friend struct detail::TokenSigner;

  std::string secret_;
  std::filesystem::path file_;
  // What other programs make of that file.
  std::vector<std::string> other_readings_;
};

}  // namespace tickwire
