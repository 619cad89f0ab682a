// What is used of cpp-jwt, behind a header that is free of it. Its own `decode` is not, since that
// refuses a `typ` of at+jwt and lets the token choose the algorithm.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tickwire::detail {

/// Nothing if it has any other character.
std::optional<std::string> from_base64_url(std::string_view text);

/// Whether `signature`, the last part of a token that begins with `text`, fits the public key in
/// `pem`. `algorithm` is RS256 or ES256.
bool signature_fits(std::string_view algorithm, const std::string& pem, std::string_view text,
                    std::string_view signature);

}  // namespace tickwire::detail
