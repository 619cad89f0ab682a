// As much of HTTP/3 (RFC 9114) as a browser needs to open one WebTransport session. The server
// allows one request on a connection, so the session's id is always 0.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "net/quic/quic_link.hpp"

namespace tickwire::detail {

struct WebTransportRequest {
  std::string authority;
  std::optional<std::string> origin;
};

class WebTransportEnvelope final : public QuicEnvelope {
 public:
  /// Returns the status to answer with. 200 opens the session.
  using Judge = std::function<unsigned(const WebTransportRequest&)>;

  explicit WebTransportEnvelope(Judge judge);

  Phase phase() const override { return phase_; }
  std::string_view unwrap_stream(std::int64_t stream, std::string_view bytes, bool ended) override;
  std::optional<std::string_view> unwrap_datagram(std::string_view bytes) override;
  std::string_view lane_head() const override;
  std::string_view datagram_head() const override;
  QuicOffer take_output() override;

 private:
  struct Stream {
    /// Its first bytes, until they say what it is.
    std::string head;
    std::optional<bool> is_lane;
  };

  void read_request(std::string_view bytes);
  unsigned status_for(std::string_view header_block) const;
  std::optional<bool> begins_lane(std::string_view head) const;

  Judge judge_;
  Phase phase_ = Phase::opening;
  std::map<std::int64_t, Stream> streams_;
  std::string request_;
  std::string settings_;
  std::string response_;
  bool sent_settings_ = false;
  bool sent_response_ = false;
};

}  // namespace tickwire::detail
