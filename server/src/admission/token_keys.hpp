#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "admission/public_keys.hpp"
#include "tickwire/token.hpp"

namespace tickwire::detail {

/// The keys whose signatures a server trusts. It does not change.
class TokenKeys {
 public:
  /// Either may be missing. Throws if the file is faulty.
  TokenKeys(std::optional<AuthKey> secret, std::string public_file);

  /// Those that its keys were read from.
  std::vector<std::string> files() const;
  /// What those files hold now. Throws if one is faulty.
  TokenKeys read_again() const;

  /// Throws unless one of its keys has signed `text`, the first two parts of a token. Each key is
  /// for one algorithm, whatever the header says. Returns whether it was a public key.
  bool check(const nlohmann::json& header, std::string_view text, std::string_view signature) const;

 private:
  [[noreturn]] void refuse_algorithm(const std::string& algorithm) const;

  std::optional<AuthKey> secret_;
  std::string public_file_;
  std::vector<PublicKey> public_keys_;
};

}  // namespace tickwire::detail
