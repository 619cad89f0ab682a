#include "admission/token_keys.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "admission/jwt_library.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/error.hpp"
#include "token/token_format.hpp"

namespace tickwire::detail {
namespace {

std::string header_text(const nlohmann::json& header, const char* name) {
  const auto found = header.find(name);
  return found != header.end() && found->is_string() ? found->get<std::string>() : "";
}

[[noreturn]] void refuse_signature(const std::string& algorithm) {
  throw Error("the token has a wrong signature: it was not signed with this server's key (" +
              algorithm + ")");
}

}  // namespace

TokenKeys::TokenKeys(std::optional<AuthKey> secret, std::string public_file)
    : secret_(std::move(secret)), public_file_(std::move(public_file)) {
  if (!public_file_.empty()) public_keys_ = read_public_keys(public_file_);
}

std::vector<std::string> TokenKeys::files() const {
  std::vector<std::string> all{secret_ ? TokenSigner::file_of(*secret_).string() : "",
                               public_file_};
  std::erase(all, "");
  return all;
}

TokenKeys TokenKeys::read_again() const {
  if (!secret_ || TokenSigner::file_of(*secret_).empty()) return {secret_, public_file_};
  return {AuthKey::from_file(TokenSigner::file_of(*secret_)), public_file_};
}

bool TokenKeys::check(const nlohmann::json& header, std::string_view text,
                      std::string_view signature) const {
  const std::string algorithm = header_text(header, "alg");
  if (secret_ && algorithm == "HS256") {
    if (!TokenSigner::has_signed(*secret_, text, signature)) refuse_signature(algorithm);
    return false;
  }
  if (std::ranges::count(public_keys_, algorithm, &PublicKey::algorithm) == 0) {
    refuse_algorithm(algorithm);
  }
  const std::string id = header_text(header, "kid");
  bool is_known = false;
  for (const PublicKey& key : public_keys_) {
    if (key.algorithm != algorithm || (!id.empty() && !key.id.empty() && key.id != id)) continue;
    if (signature_fits(key.algorithm, key.pem, text, signature)) return true;
    is_known = true;
  }
  if (is_known) refuse_signature(algorithm);
  throw Error(
      R"(the token's "kid" names a key that this server lacks; its public keys may be out of date)");
}

void TokenKeys::refuse_algorithm(const std::string& algorithm) const {
  constexpr std::size_t longest_shown = 16;
  std::set<std::string> own;
  if (secret_) own.emplace("HS256");
  for (const PublicKey& key : public_keys_) own.emplace(key.algorithm);
  const bool lacks_public_key = algorithm == "RS256" || algorithm == "ES256";
  throw Error("the token is not a JWT of " + boost::join(own, " or ") + ": its algorithm is " +
              quote(algorithm.substr(0, longest_shown)) +
              (lacks_public_key ? ", for which --auth-public-key must give the server a key" : ""));
}

}  // namespace tickwire::detail
