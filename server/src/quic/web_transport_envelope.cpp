#include "quic/web_transport_envelope.hpp"

#include <array>
#include <utility>

#include "net/repair/varint.hpp"
#include "quic/qpack.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr std::int64_t request_stream = 0;
constexpr std::size_t most_http3_request_bytes = std::size_t{16} << 10U;

constexpr std::uint64_t control_stream_type = 0x00;
constexpr std::uint64_t web_transport_stream_type = 0x54;
constexpr std::uint64_t headers_frame_type = 0x01;
constexpr std::uint64_t settings_frame_type = 0x04;
// Each is set to 1: extended CONNECT, datagrams, and WebTransport as its drafts 2 and 7 ask for it.
constexpr std::array<std::uint64_t, 4> web_transport_settings{0x08, 0x33, 0x2b603742, 0xc671706a};

void put_http3_frame(std::string& out, std::uint64_t type, std::string_view payload) {
  put_quic_varint(out, type);
  put_quic_varint(out, payload.size());
  out += payload;
}

}  // namespace

WebTransportEnvelope::WebTransportEnvelope(Judge judge) : judge_(std::move(judge)) {
  std::string list;
  for (const std::uint64_t setting : web_transport_settings) {
    put_quic_varint(list, setting);
    put_quic_varint(list, 1);
  }
  put_quic_varint(settings_, control_stream_type);
  put_http3_frame(settings_, settings_frame_type, list);
}

// The stream's type and the session's id.
std::string_view WebTransportEnvelope::lane_head() const { return {"\x40\x54\x00", 3}; }
// A quarter of the session's id.
std::string_view WebTransportEnvelope::datagram_head() const { return {"\x00", 1}; }

QuicOffer WebTransportEnvelope::take_output() {
  if (!std::exchange(sent_settings_, true)) return {.bytes = settings_};
  if (response_.empty() || std::exchange(sent_response_, true)) return {};
  return {.stream = request_stream, .bytes = response_};
}

std::string_view WebTransportEnvelope::unwrap_stream(std::int64_t stream, std::string_view bytes,
                                                     bool ended) {
  if (stream == request_stream) {
    // Only a capsule can follow the request, and the one that matters is followed by the end.
    if (response_.empty()) read_request(bytes);
    if (ended && phase_ == Phase::open) phase_ = Phase::closed;
    return {};
  }
  auto& [head, is_lane] = streams_[stream];
  for (; !is_lane && !bytes.empty(); bytes.remove_prefix(1))
    is_lane = begins_lane(head += bytes[0]);
  // The others are HTTP/3's own. With no table for header fields, they say nothing that is needed.
  return is_lane == true ? bytes : std::string_view();
}

std::optional<bool> WebTransportEnvelope::begins_lane(std::string_view head) const {
  const auto type = take_quic_varint(head);
  if (!type) return std::nullopt;
  if (type != web_transport_stream_type) return false;
  const auto session = take_quic_varint(head);
  if (!session) return std::nullopt;
  if (session != 0U || phase_ == Phase::opening) {
    throw Error("a WebTransport stream belongs to no session");
  }
  return true;
}

std::optional<std::string_view> WebTransportEnvelope::unwrap_datagram(std::string_view bytes) {
  return take_quic_varint(bytes) == 0U ? std::optional(bytes) : std::nullopt;
}

void WebTransportEnvelope::read_request(std::string_view bytes) {
  request_ += bytes.substr(0, most_http3_request_bytes - request_.size());
  for (std::string_view rest = request_;;) {
    const auto type = take_quic_varint(rest);
    const auto size = type ? take_quic_varint(rest) : std::nullopt;
    if (!size || *size > rest.size()) break;
    if (type == headers_frame_type) {
      const unsigned status = status_for(rest.substr(0, *size));
      put_http3_frame(response_, headers_frame_type,
                      encode_header_fields({{":status", std::to_string(status)},
                                            {"sec-webtransport-http3-draft", "draft02"}}));
      if (status == 200) phase_ = Phase::open;
      return std::string().swap(request_);
    }
    rest.remove_prefix(*size);
  }
  if (request_.size() == most_http3_request_bytes) {
    throw Error("the HTTP/3 request's header is larger than 16 KiB");
  }
}

unsigned WebTransportEnvelope::status_for(std::string_view header_block) const {
  std::map<std::string, std::string> fields;
  for (const auto& [name, value] : decode_header_fields(header_block)) {
    const bool repeated = !fields.emplace(name, value).second;
    if (repeated && (name.starts_with(':') || name == "origin")) return 400;
  }
  if (fields[":method"] != "CONNECT" || fields[":protocol"] != "webtransport") return 405;
  WebTransportRequest request{fields[":authority"]};
  if (fields.contains("origin")) request.origin = fields["origin"];
  return judge_(request);
}

}  // namespace tickwire::detail
