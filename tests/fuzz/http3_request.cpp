// A browser's streams and datagrams into the server's end of WebTransport. Field 1 is the next
// bytes of the request, 2 is a datagram, and any other is the next bytes of a stream of its own.
#include "support/http3_request.hpp"

#include "fields.hpp"
#include "quic/web_transport_envelope.hpp"
#include "target.hpp"
#include "tickwire/error.hpp"

namespace tickwire::fuzz {
namespace {

bool run_http3_request(std::string_view input) {
  const std::optional<Fields> steps = split_fields(input);
  if (!steps) return false;
  bool admitted = false;
  detail::WebTransportEnvelope envelope{[&](const detail::WebTransportRequest& request) {
    require(!admitted, "a second request was judged");
    admitted = request.origin != "http://elsewhere";
    return admitted ? 200U : 403U;
  }};
  try {
    for (const Field& step : *steps) {
      const std::int64_t stream = step.number == 1 ? 0 : std::int64_t{4} * step.number + 2;
      const std::string_view passed =
          step.number == 2 ? envelope.unwrap_datagram(step.bytes).value_or("")
                           : envelope.unwrap_stream(stream, step.bytes, step.value != 0);
      require(step.bytes.ends_with(passed), "bytes were made up");
      require(admitted || step.number == 2 || passed.empty(), "a lane passed without a session");
      require(admitted || envelope.phase() == detail::QuicEnvelope::Phase::opening,
              "a session opened unjudged");
      envelope.take_output();
    }
  } catch (const Error&) {
    return false;
  }
  return admitted;
}

std::vector<std::string> http3_request_seeds() {
  const std::string request = test::web_transport_request({{"origin", "http://localhost:7778"}});
  const std::string rest = field(3, std::string("\0\4\2\x33\1", 5)) +
                           field(4, std::string("\x40\x54\0\2\0x", 6)) +
                           field(2, std::string("\0\0\0\1\1\0\0", 7));
  return {field(1, request) + rest,
          field(1, test::http3_frame(0x21, "grease") + request.substr(0, 9)) +
              field(1, request.substr(9)) + rest + field(1, 1)};
}

}  // namespace

const Target http3_request{"http3_request", run_http3_request, http3_request_seeds};

}  // namespace tickwire::fuzz
