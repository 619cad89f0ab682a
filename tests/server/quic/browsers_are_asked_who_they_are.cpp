// Chromium itself plays in tests/client/web.
#include <nlohmann/json.hpp>

#include "quic/web_transport_envelope.hpp"
#include "quic_game.hpp"
#include "support/http3_request.hpp"

namespace tickwire::test {
namespace {

using Phase = detail::QuicEnvelope::Phase;

class WebTransportSession : public testing::Test {
 protected:
  std::string status_after(const std::string& request) {
    envelope.emplace([this](const detail::WebTransportRequest& asked) {
      origin = asked.origin;
      return 200U;
    });
    EXPECT_EQ(envelope->take_output().stream, -1);
    for (const char byte : request) EXPECT_EQ(envelope->unwrap_stream(0, {&byte, 1}, false), "");
    const detail::QuicOffer answer = envelope->take_output();
    return detail::decode_header_fields(answer.bytes.substr(2)).at(0).second;
  }

  std::optional<detail::WebTransportEnvelope> envelope;
  std::optional<std::string> origin;
};

TEST_F(WebTransportSession, PassesOnItsLanesAndDatagramsAndNothingElse) {
  const std::string unknown_frame = http3_frame(0x21, "grease");
  EXPECT_EQ(status_after(unknown_frame + web_transport_request({{"origin", "http://a"}})), "200");
  EXPECT_EQ(origin, "http://a");
  EXPECT_EQ(envelope->phase(), Phase::open);
  EXPECT_EQ(envelope->unwrap_stream(2, {"\0\4\0", 3}, false), "");
  EXPECT_EQ(envelope->unwrap_stream(6, "\x40", false), "");
  EXPECT_EQ(envelope->unwrap_stream(6, {"\x54\0piece", 7}, false), "piece");
  EXPECT_EQ(envelope->unwrap_stream(6, "more", false), "more");
  EXPECT_EQ(envelope->unwrap_datagram({"\0parity", 7}), "parity");
  EXPECT_EQ(envelope->unwrap_datagram("\1parity"), std::nullopt);
  EXPECT_THROW(envelope->unwrap_stream(10, "\x40\x54\x04", false), Error);
  envelope->unwrap_stream(0, "", true);
  EXPECT_EQ(envelope->phase(), Phase::closed);
}

TEST_F(WebTransportSession, AnyOtherRequestIsRefused) {
  EXPECT_EQ(status_after(http3_frame(1, detail::encode_header_fields({{":method", "GET"}}))),
            "405");
  EXPECT_EQ(status_after(web_transport_request({{"origin", "a"}, {"origin", "b"}})), "400");
  EXPECT_EQ(envelope->phase(), Phase::opening);
  EXPECT_THROW(envelope->unwrap_stream(6, {"\x40\x54\0", 3}, false), Error);
  EXPECT_THAT([&] { status_after(http3_frame(1, "\xff\xff")); },
              testing::ThrowsMessage<Error>(HasSubstr("malformed")));
  EXPECT_THAT([&] { status_after(http3_frame(1, std::string(17'000, ' '))); },
              testing::ThrowsMessage<Error>(HasSubstr("larger than 16 KiB")));
}

TEST(WebTransportOffer, IsOnTheHttpPortAndItsCertificateIsRenewed) {
  RunningServer plain{chatter(), {.http = "127.0.0.1:0"}};
  EXPECT_EQ(http_get(plain->http_port(), "/webtransport").body, "{}\n");
  RunningServer server{chatter(), with_quic()};
  const auto offer = nlohmann::json::parse(http_get(server->http_port(), "/webtransport").body);
  EXPECT_EQ(offer.at("port"), server->port());
  EXPECT_THAT(offer.at("sha256").get<std::string>(), testing::MatchesRegex("[0-9a-f]{64}"));

  const auto acceptor = detail::make_quic_acceptor("", "", true);
  const auto hash_on = [&](int day) {
    return acceptor->browser_certificate_hash(detail::TimePoint(std::chrono::days(day)));
  };
  const std::string first = hash_on(0);
  EXPECT_EQ(hash_on(1), first);
  EXPECT_NE(hash_on(11), first);
}

}  // namespace
}  // namespace tickwire::test
