// All that differs between ngtcp2 0.12 and 1.x.
#pragma once

#include <ngtcp2/ngtcp2.h>
#include <ngtcp2/ngtcp2_crypto.h>
#include <ngtcp2/ngtcp2_crypto_gnutls.h>

#include <cstdint>
#include <span>

namespace tickwire::detail {

#if NGTCP2_VERSION_NUM >= 0x010000

using EncryptionLevel = ngtcp2_encryption_level;
inline constexpr auto level_after_handshake = NGTCP2_ENCRYPTION_LEVEL_1RTT;

using CloseError = ngtcp2_ccerr;
inline constexpr auto set_library_error = ngtcp2_ccerr_set_liberr;
inline constexpr auto set_tls_alert = ngtcp2_ccerr_set_tls_alert;
inline constexpr auto set_application_error = ngtcp2_ccerr_set_application_error;

inline std::span<const std::uint8_t> token_of(const ngtcp2_pkt_hd& header) {
  return {header.token, header.tokenlen};
}

inline void note_retry(const ngtcp2_pkt_hd& header, ngtcp2_settings& settings,
                       ngtcp2_transport_params& params) {
  settings.token = header.token;
  settings.tokenlen = header.tokenlen;
  settings.token_type = NGTCP2_TOKEN_TYPE_RETRY;
  params.original_dcid_present = 1;
}

// The BBR of 1.x shrinks its window whenever 2% is lost, down to four packets, which starves a game
// on a lossy link. That of 0.12 keeps 43 kB at least. This gives it the same floor, by the size
// that it counts packets in. The packets themselves are as large as the buffer that they are
// written to.
inline void keep_least_window(ngtcp2_settings& settings) {
  settings.max_tx_udp_payload_size = 11'000;
  settings.no_tx_udp_payload_size_shaping = 1;
}

#else

using EncryptionLevel = ngtcp2_crypto_level;
inline constexpr auto level_after_handshake = NGTCP2_CRYPTO_LEVEL_APPLICATION;

using CloseError = ngtcp2_connection_close_error;
inline constexpr auto set_library_error = ngtcp2_connection_close_error_set_transport_error_liberr;
inline constexpr auto set_tls_alert = ngtcp2_connection_close_error_set_transport_error_tls_alert;
inline constexpr auto set_application_error = ngtcp2_connection_close_error_set_application_error;

inline std::span<const std::uint8_t> token_of(const ngtcp2_pkt_hd& header) {
  return {header.token.base, header.token.len};
}

inline void note_retry(const ngtcp2_pkt_hd& header, ngtcp2_settings& settings,
                       ngtcp2_transport_params&) {
  settings.token = header.token;
}

inline void keep_least_window(ngtcp2_settings&) {}

#endif

}  // namespace tickwire::detail
