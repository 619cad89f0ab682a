// The test plays the proxy. The addresses that it names are only text, and nothing is sent to them.
#include <deque>
#include <tickwire/random.hpp>

#include "admission/trusted_proxies.hpp"
#include "server/admission/guarded_game.hpp"
#include "server/web/web_peer.hpp"
#include "support/certificates.hpp"
#include "support/programs.hpp"
#include "support/raw_client.hpp"
#include "transport/proxy_header.hpp"

namespace tickwire::test {
namespace {

using namespace std::string_literals;
using detail::ProxyHeader;
using detail::TrustedProxies;

const std::string version_2 = "\r\n\r\n\0\r\nQUIT\n"s;

std::string proxy_line(const std::string& client) {
  return "PROXY TCP4 " + client + " 192.0.2.200 4711 7777\r\n";
}

std::string forwarded_for(const std::string& hops) {
  return own_host + "X-Forwarded-For: " + hops + "\r\n";
}

ServerOptions behind_loopback(const ServerLimits& limits = {}) {
  return {.http = "127.0.0.1:0",
          .allow_spectators = true,
          .limits = limits,
          .trusted_proxies = {"127.0.0.1"}};
}

TEST(TrustedProxies, TheClientIsTheLastHopThatIsNoProxy) {
  const TrustedProxies proxies({"10.1.2.3/8", " 2001:db8:ff::/48", "192.0.2.1"});
  for (const auto& [hops, client] : std::map<std::string, std::string>{
           {"203.0.113.7", "203.0.113.7"},
           {"127.0.0.1, 203.0.113.7", "203.0.113.7"},
           {"junk, 203.0.113.7,10.9.9.9 , ::ffff:192.0.2.1,", "203.0.113.7"},
           {"203.0.113.7, 192.0.2.2", "192.0.2.2"},
           {"203.0.113.7, 11.0.0.0", "11.0.0.0"},
           {"203.0.113.7:4711", "203.0.113.7"},
           {"[2001:db8::7]:4711, 2001:db8:ff:1::1", "2001:db8::7"},
           {"10.0.0.1, 10.0.0.2", "10.0.0.1"},
           {"203.0.113.7, unknown", ""},
           {" , ", ""}}) {
    const auto found = proxies.client_in(hops);
    EXPECT_EQ(found ? found->to_string() : "", client) << hops;
  }
}

TEST(TrustedProxies, AMalformedFlagIsWrongUsage) {
  for (const char* text : {"localhost", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/8x", "::/129", "*"}) {
    EXPECT_TRUE(failed_with(run({TICKWIRE_SERVER, "run", "orbits", "--trust-proxy", text}), 2,
                            "is not a proxy's address"));
  }
  for (const char* text : {"https://host/game", "/a b", "/a//b", "/../a", "/a?b"}) {
    EXPECT_TRUE(failed_with(run({TICKWIRE_SERVER, "run", "orbits", "--path-prefix", text}), 2,
                            "is not a path's prefix"));
  }
}

TEST(ProxyHeaders, BothVersionsAreReadOnceTheyAreWhole) {
  const std::string v6 = "\x20\x01\x0d\xb8"s + std::string(11, '\0') + "\x07";
  const std::map<std::string, std::string> cases{
      {proxy_line("203.0.113.7"), "203.0.113.7:4711"},
      {"PROXY TCP6 2001:db8::7 ::1 4711 443\r\n", "[2001:db8::7]:4711"},
      {"PROXY UNKNOWN\r\n", ""},
      {"PROXY UNKNOWN ::1 ::1 1 2\r\n", ""},
      {version_2 + "\x21\x11\0\x0c\xcb\0\x71\x07\1\2\3\4\x12\x67\0\1"s, "203.0.113.7:4711"},
      {version_2 + "\x21\x21\0\x28"s + v6 + v6 + "\x12\x67\0\1\4\0\1x"s, "[2001:db8::7]:4711"},
      {version_2 + "\x20\0\0\0"s, ""},
      {version_2 + "\x21\0\0\2ab"s, ""}};
  for (const auto& [header, client] : cases) {
    for (std::size_t size = 0; size < header.size(); ++size) {
      EXPECT_FALSE(ProxyHeader::read(header.substr(0, size))) << client << size;
    }
    const ProxyHeader read = ProxyHeader::read(header + "more\r\n").value();
    EXPECT_EQ(read.size, header.size());
    EXPECT_EQ(read.client ? (std::ostringstream() << *read.client).str() : "", client);
  }
  for (const char* other : {"GET / ", "POST /", "P\nN", "\r\n\x0b", "\x16\x03"}) {
    EXPECT_EQ(ProxyHeader::read(other).value().size, 0) << other;
  }
}

TEST(ProxyHeaders, AMalformedOneIsRefused) {
  for (const std::string& header :
       {"PROXY \r\n"s, "PROXY TCP4 203.0.113.7\r\n"s, "PROXY TCP4 ::1 ::1 1 1\r\n"s,
        "PROXY TCP4 host 192.0.2.1 1 1\r\n"s, "PROXY TCP4 192.0.2.1 192.0.2.1 65536 1\r\n"s,
        "PROXY " + std::string(200, 'x'), version_2 + "\x31\x11\0\0"s, version_2 + "\x21\x41\0\0"s,
        version_2 + "\x21\x11\0\3abc"s, version_2 + "\x21\x11\xff\xff"s}) {
    EXPECT_THAT([&] { ProxyHeader::read(header); },
                testing::ThrowsMessage<Error>(HasSubstr("PROXY protocol")));
  }
}

TEST(ProxyHeaders, NoDamageMakesOneLongerThanItsBytes) {
  Random random{22};
  for (int round = 0; round < 20'000; ++round) {
    std::string bytes = round % 2 == 0 ? proxy_line("203.0.113.7")
                                       : version_2 + "\x21\x11\0\x0c"s + std::string(12, '\1');
    bytes[random() % bytes.size()] = static_cast<char>(random());
    bytes.resize(bytes.size() - (random() % 3));
    try {
      ASSERT_LE(ProxyHeader::read(bytes).value_or(ProxyHeader()).size, bytes.size()) << round;
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), HasSubstr("PROXY protocol"));
    }
  }
}

TEST(Proxies, EachClientHasItsOwnLimitsOnBothPorts) {
  RunningServer server{chatter(), behind_loopback({.address_connections = 2})};
  std::deque<RawClient> clients;
  const auto arrive = [&](const std::string& address) -> RawClient& {
    clients.emplace_back(server->address()).write(proxy_line(address));
    clients.back().say_hello();
    return clients.back();
  };
  for (const char* address : {"203.0.113.1", "203.0.113.1", "203.0.113.2", "203.0.113.3"}) {
    arrive(address).read_tick();
  }
  EXPECT_EQ(arrive("203.0.113.1").read_to_end().cause(), "address_connections");
  EXPECT_THAT(server.log(), HasSubstr("203.0.113.1:4711: closed"));

  const std::uint16_t port = server->http_port();
  const std::string crowded = forwarded_for("203.0.113.9") + "X-Forwarded-For: 203.0.113.1\r\n";
  EXPECT_EQ(http_get(port, "/stats", crowded).status, 429);
  EXPECT_EQ(http_get(port, "/stats", forwarded_for("203.0.113.1, 203.0.113.9")).status, 200);
  EXPECT_EQ(http_get(port, "/stats", forwarded_for("unknown")).status, 400);
  EXPECT_EQ(http_get(port, "/stats").status, 200);
}

TEST(Proxies, AProbeIsAnsweredThoughItsAddressIsOverALimit) {
  RunningServer server{chatter(), behind_loopback({.address_connections = 3})};
  std::deque<RawClient> clients;
  for (int i = 0; i < 3; ++i) {
    clients.emplace_back(server->address()).write(proxy_line("203.0.113.1"));
    clients.back().say_hello();
    clients.back().read_tick();
  }
  EXPECT_EQ(http_get(server->http_port(), "/stats", forwarded_for("203.0.113.1")).status, 429);
  EXPECT_EQ(http_get(server->http_port(), "/healthz", forwarded_for("203.0.113.1")).status, 200);
}

TEST(Proxies, OnAFullServerOneAddressNeitherEscapesItsLimitsNorKeepsAProbeOut) {
  RunningServer server{chatter(), behind_loopback({.connections = 1, .connect_rate = 3})};
  const std::uint16_t port = server->http_port();
  RawClient only{server->address()};
  only.say_hello();
  only.read_tick();
  const HttpPeer probe{port};
  std::deque<HttpPeer> crowd;
  for (int i = 0; i < 25; ++i) {
    crowd.emplace_back(port).write(proxy_line("203.0.113.1"));
    // By the time that a request is answered, the header has been read.
    http_get(port, "/healthz");
  }
  EXPECT_EQ(crowd.front().read(1), "");
  probe.write("GET /healthz HTTP/1.1\r\n\r\n");
  EXPECT_EQ(probe.read_reply().status, 200);

  int status = 503;
  for (int i = 0; i < 200 && status == 503; ++i) {
    status = http_get(port, "/stats", forwarded_for("203.0.113.2")).status;
  }
  EXPECT_EQ(status, 429);
}

TEST(Proxies, AClientThatAHeaderNamesCannotNameAnother) {
  RunningServer server{chatter(), behind_loopback()};
  const std::string request = "GET /stats HTTP/1.1\r\nHost: other.test\r\n";
  http_exchange(server->http_port(),
                proxy_line("203.0.113.1") + request + "X-Forwarded-For: 203.0.113.2\r\n\r\n");
  EXPECT_THAT(server.log(), HasSubstr("203.0.113.1:4711: closed: the Host"));
}

TEST(Proxies, AStrangerDoesNotWatchThroughALoopbackPort) {
  ServerOptions options = behind_loopback();
  options.allow_spectators = false;
  RunningServer server{chatter(), options};
  RawClient stranger{server->address()};
  stranger.write(proxy_line("203.0.113.1"));
  stranger.say_hello();
  EXPECT_EQ(stranger.read_to_end().cause(), "spectator");
  RawClient local{server->address()};
  local.say_hello();
  EXPECT_NO_THROW(local.read_tick());
}

TEST(Proxies, AHeaderMayComeInPiecesButNotTakeForEver) {
  RunningServer server{chatter(), behind_loopback()};
  RawClient slow{server->address()};
  slow.write("PROXY TCP4 203.0");
  // By the time that a request is answered, the piece has been seen.
  http_get(server->http_port(), "/healthz");
  slow.write(".113.1 192.0.2.1 4711 1\r\n");
  slow.say_hello();
  EXPECT_TRUE(server.logs("203.0.113.1:4711: a spectator joined"));

  const BlockingSocket malformed{server->port()};
  malformed.write("PROXY TCP5\r\n");
  EXPECT_TRUE(server.logs("the header of the PROXY protocol is malformed (protocol)"));

  RunningServer hasty{chatter(), behind_loopback({.handshake_time = 50ms})};
  const BlockingSocket stalled{hasty->port()};
  stalled.write("PROXY ");
  EXPECT_TRUE(hasty.logs("(handshake_time)"));
}

TEST(Proxies, TlsFollowsWhereAHeaderCouldBe) {
  const ScratchFolder folder;
  ServerOptions options = behind_loopback();
  options.tls_cert = issue_certificate(folder, "server");
  options.tls_key = folder / "server.key";
  RunningServer server{named_ledger(), options};
  Client ann{ledger::schema(), server->address(), {.name = "ann", .ca = options.tls_cert}};
  EXPECT_EQ(remark_of(ann), "ann none");
  const BlockingSocket plain{server->port()};
  plain.write(proxy_line("203.0.113.1") + "not TLS");
  EXPECT_THAT(plain.read_some(999), HasSubstr("speaks only TLS"));
}

}  // namespace
}  // namespace tickwire::test
