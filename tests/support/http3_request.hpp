#pragma once

#include <string>

#include "net/repair/varint.hpp"
#include "quic/qpack.hpp"

namespace tickwire::test {

inline std::string http3_frame(std::uint64_t type, const std::string& payload) {
  std::string bytes;
  detail::put_quic_varint(bytes, type);
  detail::put_quic_varint(bytes, payload.size());
  return bytes + payload;
}

/// What a browser sends to open a session, with `more` after the usual fields.
inline std::string web_transport_request(const detail::HeaderFields& more = {}) {
  detail::HeaderFields fields{{":method", "CONNECT"},
                              {":protocol", "webtransport"},
                              {":scheme", "https"},
                              {":authority", "localhost:7777"},
                              {":path", "/"}};
  fields.insert(fields.end(), more.begin(), more.end());
  return http3_frame(1, detail::encode_header_fields(fields));
}

}  // namespace tickwire::test
