// Tickwire's values as ngtcp2 takes them.
#pragma once

#include <gnutls/crypto.h>

#include <cstdlib>
#include <cstring>

#include "net/quic/quic.hpp"
#include "quic/ngtcp2_versions.hpp"

namespace tickwire::detail {

/// In whole milliseconds. BBR all but stops sending for 200 ms whenever it has not seen its least
/// round trip again for ten seconds, and to the nanosecond it never does.
inline ngtcp2_tstamp stamp_of(TimePoint time) {
  const auto whole = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
  return static_cast<ngtcp2_tstamp>(whole.count()) * NGTCP2_MILLISECONDS;
}

/// ngtcp2 does not write through the results of these three.
inline std::uint8_t* ngtcp2_bytes(std::string_view bytes) {
  return reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
}
inline ngtcp2_addr ngtcp2_address(const SocketAddress& address) {
  return {reinterpret_cast<ngtcp2_sockaddr*>(const_cast<char*>(address.bytes.data())),
          static_cast<ngtcp2_socklen>(address.size)};
}
inline ngtcp2_path ngtcp2_path_of(const QuicPath& path) {
  return {ngtcp2_address(path.local), ngtcp2_address(path.remote), nullptr};
}

inline std::uint8_t* buffer_of(QuicPacket& packet) {
  return reinterpret_cast<std::uint8_t*>(packet.bytes.data());
}

inline void fill_randomly(std::uint8_t* bytes, std::size_t size) {
  // Some of its callers cannot report a failure, and nothing is safe without it.
  if (gnutls_rnd(GNUTLS_RND_RANDOM, bytes, size) != 0) std::abort();
}

inline ngtcp2_cid random_cid(std::size_t size = sizeof(QuicId)) {
  ngtcp2_cid cid{.datalen = size};
  fill_randomly(cid.data, size);
  return cid;
}

inline QuicId id_at(const std::uint8_t* bytes) {
  QuicId id = 0;
  std::memcpy(&id, bytes, sizeof id);
  return id;
}

}  // namespace tickwire::detail
