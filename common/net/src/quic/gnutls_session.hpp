// The TLS inside QUIC. It is GnuTLS's, since OpenSSL before 3.5 cannot serve QUIC.
#pragma once

#include <gnutls/gnutls.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "quic/ngtcp2_versions.hpp"

namespace tickwire::detail {

using QuicCredentials = std::shared_ptr<std::remove_pointer_t<gnutls_certificate_credentials_t>>;

/// Each throws an Error that names the file. With no file, it trusts the system's authorities.
QuicCredentials read_certificate(const std::string& certificate, const std::string& key);
QuicCredentials read_authorities(const std::string& authorities);
QuicCredentials no_credentials();

struct MadeUpCertificate {
  /// A browser takes one by its hash only if it lasts for two weeks at most.
  static constexpr int valid_days = 12;

  MadeUpCertificate();

  QuicCredentials credentials;
  /// Its SHA-256, in hexadecimal.
  std::string hash;
};

/// One end of one handshake.
class GnuTlsSession {
 public:
  /// A server. It turns browsers away unless it has credentials for them.
  GnuTlsSession(QuicCredentials credentials, QuicCredentials for_browsers);
  /// A client.
  GnuTlsSession(QuicCredentials credentials, std::string host, bool checks_certificate);
  GnuTlsSession(const GnuTlsSession&) = delete;
  GnuTlsSession& operator=(const GnuTlsSession&) = delete;

  void attach(ngtcp2_conn* connection);
  std::string_view alpn() const;

 private:
  void start(unsigned side);
  static int choose_certificate(gnutls_session_t session);

  QuicCredentials credentials_;
  QuicCredentials for_browsers_;
  std::string host_;
  std::array<gnutls_typed_vdata_st, 2> checks_{};
  ngtcp2_conn* connection_ = nullptr;
  ngtcp2_crypto_conn_ref reference_{};
  std::unique_ptr<std::remove_pointer_t<gnutls_session_t>, void (*)(gnutls_session_t)> session_{
      nullptr, gnutls_deinit};
};

}  // namespace tickwire::detail
