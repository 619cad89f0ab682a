#include "admission/public_keys.hpp"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <array>
#include <nlohmann/json.hpp>

#include "admission/jwt_library.hpp"
#include "platform/c_owned.hpp"
#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"
#include "schema/wire/read_file.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// What RFC 7518 asks of a key for RS256.
constexpr int fewest_rsa_bits = 2048;
constexpr std::size_t p256_coordinate_bytes = 32;
constexpr const char* is_private_key =
    "this is a private key, which belongs with whoever signs; `openssl pkey -pubout` makes its "
    "public key";

using OwnedKey = COwned<EVP_PKEY, EVP_PKEY_free>;
using ParameterBuilder = COwned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free>;

std::string pem_of(EVP_PKEY& key) {
  const COwned<BIO, BIO_vfree> text{BIO_new(BIO_s_mem())};
  if (!text || PEM_write_bio_PUBKEY(text.get(), &key) != 1) throw Error("a key is not valid");
  char* data = nullptr;
  const long size = BIO_get_mem_data(text.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

void add_if_usable(const OwnedKey& key, std::string id, std::vector<PublicKey>& keys) {
  if (!key) throw Error("a key is not valid");
  if (EVP_PKEY_is_a(key.get(), "RSA") == 1 && EVP_PKEY_get_bits(key.get()) >= fewest_rsa_bits) {
    keys.push_back({"RS256", std::move(id), pem_of(*key)});
  } else if (std::array<char, 64> curve{};
             EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr) == 1 &&
             std::string_view(curve.data()) == SN_X9_62_prime256v1) {
    keys.push_back({"ES256", std::move(id), pem_of(*key)});
  }
}

OwnedKey key_of_pem_block(std::string_view block) {
  const COwned<BIO, BIO_vfree> text{BIO_new_mem_buf(block.data(), static_cast<int>(block.size()))};
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  if (!block.starts_with("-----BEGIN CERTIFICATE")) {
    return OwnedKey{PEM_read_bio_PUBKEY(text.get(), nullptr, no_passphrase, nullptr)};
  }
  const COwned<X509, X509_free> certificate{
      PEM_read_bio_X509(text.get(), nullptr, no_passphrase, nullptr)};
  return OwnedKey{certificate ? X509_get_pubkey(certificate.get()) : nullptr};
}

std::vector<PublicKey> keys_of_pem(std::string_view text) {
  constexpr std::string_view begin = "-----BEGIN ";
  if (text.find("PRIVATE KEY-----") != std::string_view::npos) throw Error(is_private_key);
  std::size_t at = text.find(begin);
  if (at == std::string_view::npos) throw Error("this is neither PEM nor JWKS, in UTF-8");
  std::vector<PublicKey> keys;
  while (at != std::string_view::npos) {
    const std::size_t next = text.find(begin, at + 1);
    add_if_usable(key_of_pem_block(text.substr(at, next - at)), {}, keys);
    at = next;
  }
  return keys;
}

std::string jwk_text(const nlohmann::json& jwk, const char* name, const char* otherwise = "") {
  if (!jwk.contains(name)) return otherwise;
  if (!jwk[name].is_string()) throw Error("a key's " + quote(name) + " is not a string");
  return jwk[name].get<std::string>();
}

std::string jwk_bytes(const nlohmann::json& jwk, const char* name) {
  std::string bytes = from_base64_url(jwk_text(jwk, name)).value_or("");
  if (bytes.empty()) throw Error("a key needs " + quote(name) + ", in base64url");
  return bytes;
}

OwnedKey key_of_parameters(const char* kind, const ParameterBuilder& builder) {
  const COwned<OSSL_PARAM, OSSL_PARAM_free> values{OSSL_PARAM_BLD_to_param(builder.get())};
  const COwned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context{
      EVP_PKEY_CTX_new_from_name(nullptr, kind, nullptr)};
  EVP_PKEY* key = nullptr;
  if (values && EVP_PKEY_fromdata_init(context.get()) == 1) {
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, values.get());
  }
  return OwnedKey{key};
}

OwnedKey rsa_key_of(const nlohmann::json& jwk) {
  const auto number = [&](const char* name) {
    const std::string bytes = jwk_bytes(jwk, name);
    return COwned<BIGNUM, BN_free>{BN_bin2bn(reinterpret_cast<const unsigned char*>(bytes.data()),
                                             static_cast<int>(bytes.size()), nullptr)};
  };
  const auto modulus = number("n");
  const auto exponent = number("e");
  const ParameterBuilder builder{OSSL_PARAM_BLD_new()};
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  return key_of_parameters("RSA", builder);
}

OwnedKey p256_key_of(const nlohmann::json& jwk) {
  std::string point(1, POINT_CONVERSION_UNCOMPRESSED);
  for (const char* name : {"x", "y"}) {
    // Some libraries leave out the zeros with which a coordinate begins.
    const std::string bytes = jwk_bytes(jwk, name);
    point.append(p256_coordinate_bytes - std::min(p256_coordinate_bytes, bytes.size()), '\0');
    point += bytes;
  }
  const ParameterBuilder builder{OSSL_PARAM_BLD_new()};
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                   point.size());
  return key_of_parameters("EC", builder);
}

std::vector<PublicKey> keys_of_jwks(const nlohmann::json& set) {
  std::vector<PublicKey> keys;
  for (const nlohmann::json& jwk : set.value("keys", nlohmann::json::array({set}))) {
    if (jwk.contains("d")) throw Error(is_private_key);
    if (jwk_text(jwk, "use", "sig") != "sig") continue;
    const std::string kind = jwk_text(jwk, "kty");
    if (kind == "RSA" && jwk_text(jwk, "alg", "RS256") == "RS256") {
      add_if_usable(rsa_key_of(jwk), jwk_text(jwk, "kid"), keys);
    } else if (kind == "EC" && jwk_text(jwk, "crv") == "P-256" &&
               jwk_text(jwk, "alg", "ES256") == "ES256") {
      add_if_usable(p256_key_of(jwk), jwk_text(jwk, "kid"), keys);
    }
  }
  return keys;
}

}  // namespace

std::vector<PublicKey> read_public_keys(const std::string& file) {
  const std::string text = read_file(file);
  try {
    const std::size_t first = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    const bool is_json = first != std::string::npos && text[first] == '{';
    std::vector<PublicKey> keys = is_json ? keys_of_jwks(parse_json(text)) : keys_of_pem(text);
    if (keys.empty())
      throw Error("it has no key for RS256 (RSA of 2,048 bits or more) or ES256 (P-256)");
    ERR_clear_error();
    return keys;
  } catch (const Error& error) {
    ERR_clear_error();
    throw Error(file + ": " + error.what());
  }
}

}  // namespace tickwire::detail
