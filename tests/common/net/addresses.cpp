#include <gmock/gmock.h>

#include <tickwire/error.hpp>

#include "net/address.hpp"

namespace tickwire::detail {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Address, ReadsEveryForm) {
  const std::pair<const char*, Address> cases[] = {
      {"localhost:7777", {Scheme::tcp, "localhost", 7777}},
      {"10.0.0.1:65535/lobby", {Scheme::tcp, "10.0.0.1", 65535, "lobby"}},
      {"[::1]:7777", {Scheme::tcp, "::1", 7777}},
      {"tcp://[fe80::1%eth0]:1/a", {Scheme::tcp, "fe80::1%eth0", 1, "a"}},
      {"tls://game.example:7777/", {Scheme::tls, "game.example", 7777}},
      {"ws://game.example/match-1/", {Scheme::ws, "game.example", 80, "match-1", "/match-1/"}},
      {"udp://game.example:7777", {Scheme::udp, "game.example", 7777}},
      {"QUIC://[::1]:7777/a", {Scheme::quic, "::1", 7777, "a"}},
      {"udp://h:1?loss=0.05", {Scheme::udp, "h", 1, "", "", 0.05}},
      {"quic://h:1/a?latency=100&loss=1e-7",
       {Scheme::quic, "h", 1, "a", "", 1e-7, std::chrono::milliseconds(100)}},
      {"WSS://game.example", {Scheme::wss, "game.example", 443}},
      {"wss://[::1]:8443/eu:1", {Scheme::wss, "::1", 8443, "eu:1", "/eu:1"}},
      {"ws://h/final%20round%2F%c3%a9",
       {Scheme::ws, "h", 80, "final round/é", "/final%20round%2F%c3%a9"}},
      {"ws://h/my.game/é 1", {Scheme::ws, "h", 80, "my.game/é 1", "/my.game/%C3%A9%201"}},
      {" localhost:7777\r\n", {Scheme::tcp, "localhost", 7777}},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(Address::parse(text), expected) << text;
    EXPECT_EQ(Address::parse(expected.url()), expected) << text;
  }
}

TEST(Address, PrintsAsAUrl) {
  EXPECT_EQ(Address::parse("[::1]:7777/a").url(), "tcp://[::1]:7777/a");
  EXPECT_EQ(Address::parse("wss://host").authority(), "host:443");
}

TEST(Address, NamesWhatIsWrong) {
  const std::pair<std::string, const char*> cases[] = {
      {" ", "is empty"},
      {"localhost", "port is missing"},
      {"tls://localhost:/a", "port is missing"},
      {"[::1]7777", "port is missing"},
      {":7777", "host is missing"},
      {"tcp://", "host is missing"},
      {"host:65536", "\"65536\" is not a number up to 65535"},
      {"host:-1", "not a number"},
      {"host:77x", "not a number"},
      {"host:1/100%", "two hexadecimal digits"},
      {"host:0", "port 0 is for listening"},
      {"::1:7777", "goes in brackets"},
      {"[::1:7777", "] after the IPv6 address is missing"},
      {"[host]:7777", "only an IPv6 address"},
      {"ftp://host:1", "unknown scheme \"ftp\" (known: tcp, tls, ws, wss, udp, quic)"},
      {"http://host:7778", "write ws://"},
      {"https://host", "write wss://"},
      {"ws://ann@host:1", "\"ann@host\" is not a host name"},
      {"my host:1", "not a host name"},
      {"ws://host/a?b=1", "only udp:// and quic:// can have a ? part"},
      {"udp://host:1/a#b", "cannot have a # part"},
      {"udp://host:1?", "\"\" is neither loss="},
      {"udp://host:1?loss=5%", "\"loss=5%\" is neither"},
      {"udp://host:1?loss=0.6", "a share from 0 to 0.5"},
      {"udp://host:1?loss=nan", "a share from 0 to 0.5"},
      {"udp://host:1?loss=0.1&lag=100", "\"lag=100\" is neither"},
      {"quic://host:1?latency=-1", "milliseconds from 0 to 60000"},
      {"ws://host/a\r\nCookie: b", "control character"},
      {std::string(2000, 'a') + ":1", "longer than 1024"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { Address::parse(bad.first); }, ThrowsMessage<Error>(HasSubstr(bad.second)));
  }
}

TEST(Address, AListenerMayHavePortZeroButNoRoom) {
  EXPECT_EQ(Address::parse_listener("[::]:0"), (Address{Scheme::tcp, "::", 0}));
  EXPECT_THAT([] { Address::parse_listener("host:1/a"); },
              ThrowsMessage<Error>(HasSubstr("no scheme or room")));
}

TEST(Address, IsToldFromAFileName) {
  for (const char* text : {"localhost:7777", "[::1]:1/a", "udp://host", "host:99999", ":1"}) {
    EXPECT_TRUE(looks_like_address(text)) << text;
  }
  for (const char* text : {"match.rec", "12:30.rec", "old/12:30", "C:\\a.rec", "C:/a.rec", ""}) {
    EXPECT_FALSE(looks_like_address(text)) << text;
  }
}

}  // namespace
}  // namespace tickwire::detail
