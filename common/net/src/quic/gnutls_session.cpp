#include "quic/gnutls_session.hpp"

#include <gnutls/crypto.h>
#include <gnutls/x509.h>

#include <boost/algorithm/hex.hpp>
#include <ctime>
#include <utility>

#include "net/quic/quic.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr const char* quic_ciphers =
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:-CIPHER-ALL:+AES-128-GCM:+AES-256-GCM:+CHACHA20-POLY1305:"
    "%DISABLE_TLS13_COMPAT_MODE";

void require(int status, const std::string& what = "TLS for QUIC failed") {
  if (status < 0) throw Error(what + ": " + gnutls_strerror(status));
}

template <class T>
std::shared_ptr<T> make_gnutls(int (*init)(T**), void (*release)(T*)) {
  T* made = nullptr;
  require(init(&made));
  return {made, release};
}

// GnuTLS only reads it.
unsigned char* gnutls_bytes(std::string_view text) {
  return reinterpret_cast<unsigned char*>(const_cast<char*>(text.data()));
}

gnutls_datum_t datum_of(std::string_view text) {
  return {gnutls_bytes(text), static_cast<unsigned>(text.size())};
}

bool is_host_name(const std::string& host) {
  return host.find(':') == std::string::npos &&
         host.find_first_not_of("0123456789.") != std::string::npos;
}

}  // namespace

QuicCredentials no_credentials() {
  return make_gnutls(gnutls_certificate_allocate_credentials, gnutls_certificate_free_credentials);
}

QuicCredentials read_certificate(const std::string& certificate, const std::string& key) {
  QuicCredentials credentials = no_credentials();
  require(gnutls_certificate_set_x509_key_file(credentials.get(), certificate.c_str(), key.c_str(),
                                               GNUTLS_X509_FMT_PEM),
          certificate + ": cannot use it and its key for QUIC");
  return credentials;
}

QuicCredentials read_authorities(const std::string& authorities) {
  QuicCredentials credentials = no_credentials();
  if (authorities.empty()) {
    // A system without any trusts nobody.
    gnutls_certificate_set_x509_system_trust(credentials.get());
    return credentials;
  }
  require(gnutls_certificate_set_x509_trust_file(credentials.get(), authorities.c_str(),
                                                 GNUTLS_X509_FMT_PEM),
          authorities + ": cannot read it as PEM certificates");
  return credentials;
}

MadeUpCertificate::MadeUpCertificate() : credentials(no_credentials()) {
  const auto key = make_gnutls(gnutls_x509_privkey_init, gnutls_x509_privkey_deinit);
  require(gnutls_x509_privkey_generate(key.get(), GNUTLS_PK_ECDSA,
                                       GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0));
  const auto owned = make_gnutls(gnutls_x509_crt_init, gnutls_x509_crt_deinit);
  gnutls_x509_crt_t certificate = owned.get();
  std::array<unsigned char, 16> serial{1};
  require(gnutls_rnd(GNUTLS_RND_NONCE, &serial[1], serial.size() - 1));
  // A day early, for a browser whose clock is behind.
  constexpr std::time_t day = std::time_t{24} * 3600;
  const std::time_t now = std::time(nullptr);
  require(gnutls_x509_crt_set_version(certificate, 3));
  require(gnutls_x509_crt_set_serial(certificate, serial.data(), serial.size()));
  require(gnutls_x509_crt_set_dn(certificate, "CN=tickwire", nullptr));
  require(gnutls_x509_crt_set_activation_time(certificate, now - day));
  require(gnutls_x509_crt_set_expiration_time(certificate, now + valid_days * day));
  require(gnutls_x509_crt_set_key(certificate, key.get()));
  require(gnutls_x509_crt_set_key_usage(certificate, GNUTLS_KEY_DIGITAL_SIGNATURE));
  require(gnutls_x509_crt_sign2(certificate, certificate, key.get(), GNUTLS_DIG_SHA256, 0));
  require(gnutls_certificate_set_x509_key(credentials.get(), &certificate, 1, key.get()));

  std::string digest(32, '\0');
  std::size_t size = digest.size();
  require(gnutls_x509_crt_get_fingerprint(certificate, GNUTLS_DIG_SHA256, digest.data(), &size));
  hash = boost::algorithm::hex_lower(digest);
}

GnuTlsSession::GnuTlsSession(QuicCredentials credentials, QuicCredentials for_browsers)
    : credentials_(std::move(credentials)), for_browsers_(std::move(for_browsers)) {
  start(GNUTLS_SERVER);
  require(ngtcp2_crypto_gnutls_configure_server_session(session_.get()));
  gnutls_handshake_set_post_client_hello_function(session_.get(), choose_certificate);
}

GnuTlsSession::GnuTlsSession(QuicCredentials credentials, std::string host, bool checks_certificate)
    : credentials_(std::move(credentials)), host_(std::move(host)) {
  start(GNUTLS_CLIENT);
  require(ngtcp2_crypto_gnutls_configure_client_session(session_.get()));
  if (is_host_name(host_)) {
    require(gnutls_server_name_set(session_.get(), GNUTLS_NAME_DNS, host_.data(), host_.size()));
  }
  if (!checks_certificate) return;
  checks_ = {{{GNUTLS_DT_DNS_HOSTNAME, gnutls_bytes(host_), 0},
              {GNUTLS_DT_KEY_PURPOSE_OID, gnutls_bytes(GNUTLS_KP_TLS_WWW_SERVER), 0}}};
  gnutls_session_set_verify_cert2(session_.get(), checks_.data(), checks_.size(), 0);
}

void GnuTlsSession::start(unsigned side) {
  gnutls_session_t session = nullptr;
  require(gnutls_init(&session, side | GNUTLS_NO_END_OF_EARLY_DATA | GNUTLS_NO_TICKETS));
  session_.reset(session);
  require(gnutls_priority_set_direct(session, quic_ciphers, nullptr));
  require(gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials_.get()));
  const std::array protocols{datum_of(native_alpn), datum_of(http3_alpn)};
  require(gnutls_alpn_set_protocols(session, protocols.data(), for_browsers_ ? 2 : 1,
                                    GNUTLS_ALPN_MANDATORY));
  reference_ = {[](ngtcp2_crypto_conn_ref* reference) {
                  return static_cast<GnuTlsSession*>(reference->user_data)->connection_;
                },
                this};
  gnutls_session_set_ptr(session, &reference_);
}

int GnuTlsSession::choose_certificate(gnutls_session_t session) {
  const auto* reference = static_cast<ngtcp2_crypto_conn_ref*>(gnutls_session_get_ptr(session));
  const auto& self = *static_cast<GnuTlsSession*>(reference->user_data);
  if (self.alpn().empty()) return GNUTLS_E_NO_APPLICATION_PROTOCOL;
  if (self.alpn() != http3_alpn) return 0;
  return gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, self.for_browsers_.get());
}

void GnuTlsSession::attach(ngtcp2_conn* connection) {
  connection_ = connection;
  ngtcp2_conn_set_tls_native_handle(connection, session_.get());
}

std::string_view GnuTlsSession::alpn() const {
  gnutls_datum_t name{};
  if (gnutls_alpn_get_selected_protocol(session_.get(), &name) < 0) return {};
  return {reinterpret_cast<const char*>(name.data), name.size};
}

}  // namespace tickwire::detail
