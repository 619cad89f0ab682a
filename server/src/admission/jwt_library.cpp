#include "admission/jwt_library.hpp"

#include <openssl/err.h>

#include <jwt/jwt.hpp>

namespace tickwire::detail {
namespace {

// cpp-jwt reads past its table for a byte that is not ASCII.
bool is_base64_url(std::string_view text) {
  return text.substr(0, text.find_last_not_of('=') + 1)
             .find_first_not_of(
                 "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_+/") ==
         std::string_view::npos;
}

}  // namespace

std::optional<std::string> from_base64_url(std::string_view text) {
  if (!is_base64_url(text)) return std::nullopt;
  return jwt::base64_uri_decode(text.data(), text.size());
}

bool signature_fits(std::string_view algorithm, const std::string& pem, std::string_view text,
                    std::string_view signature) {
  if (!is_base64_url(signature)) return false;
  const auto verify = algorithm == "RS256" ? jwt::PEMSign<jwt::algo::RS256>::verify
                                           : jwt::PEMSign<jwt::algo::ES256>::verify;
  const bool fits =
      verify(pem, {text.data(), text.size()}, {signature.data(), signature.size()}).first;
  // What is left on this thread's queue would be taken for the next failure of TLS.
  ERR_clear_error();
  return fits;
}

}  // namespace tickwire::detail
