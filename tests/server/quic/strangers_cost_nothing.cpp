#include <poll.h>

#include <tickwire/random.hpp>

#include "net/quic/quic_link.hpp"
#include "quic_game.hpp"
#include "udp_relay.hpp"

namespace tickwire::test {
namespace {

using detail::QuicLink;

// A client's end of QUIC, whose packets the test sends where it likes.
class QuicStranger : public testing::Test {
 protected:
  using Socket = boost::asio::ip::udp::socket;

  std::string next_packet() {
    std::vector<detail::QuicPacket> packets;
    link.flush(packets, std::chrono::steady_clock::now());
    return packets.empty() ? "" : std::string(packets[0].view());
  }
  void send(Socket& from, const std::string& packet) {
    from.send_to(boost::asio::buffer(packet), udp_at(server->port()));
  }
  std::string receive() {
    pollfd readable{socket.native_handle(), POLLIN, 0};
    if (::poll(&readable, 1, 60'000) != 1) throw Error("no packet came");
    std::string packet(2000, '\0');
    packet.resize(socket.receive(boost::asio::buffer(packet)));
    return packet;
  }
  std::string packet_with_token() {
    send(socket, next_packet());
    link.receive(path, receive(), std::chrono::steady_clock::now());
    std::string packet;
    while (packet.empty()) packet = next_packet();
    return packet;
  }

  RunningServer server{chatter(), with_quic()};
  boost::asio::io_context io;
  Socket socket{io, udp_at(0)};
  detail::QuicPath path{detail::SocketAddress::of(socket.local_endpoint()),
                        detail::SocketAddress::of(udp_at(server->port()))};
  QuicLink link{detail::make_quic_dialer(std::nullopt)
                    ->connect(path, "localhost", std::chrono::steady_clock::now()),
                QuicLink::Side::client};
};

TEST_F(QuicStranger, GarbageIsCountedAndNotAnswered) {
  Random random(1);
  const std::string first = next_packet();
  std::vector<std::string> garbage{"", "\xc0", first.substr(0, 1199), std::string(3000, '\x40')};
  garbage.push_back(std::string(first).replace(1, 4, "\x0a\x0a\x0a\x0a"));
  while (garbage.size() < 50) {
    std::string& packet = garbage.emplace_back(random.integer<std::size_t>(1, 1500), ' ');
    for (char& byte : packet) byte = static_cast<char>(random());
  }
  for (const std::string& packet : garbage) send(socket, packet);
  EXPECT_TRUE(metric_reaches(server, "dropped_packets_total", 50));
  EXPECT_EQ(socket.available(), 0);
  await_ticks(*connect_by(chatter().schema, udp_address(server)), 2);
}

TEST_F(QuicStranger, AFirstPacketGetsOneSmallerAnswerAndNoConnection) {
  const std::string first = next_packet();
  for (int i = 0; i < 20; ++i) {
    send(socket, first);
    EXPECT_LT(receive().size(), first.size() / 4);
  }
  EXPECT_EQ(metric_of(server, "quic_connections"), 0);
  EXPECT_EQ(socket.available(), 0);
}

TEST_F(QuicStranger, ATokenHoldsOnlyForTheAddressThatItWasSentTo) {
  const std::string packet = packet_with_token();
  Socket elsewhere{io, udp_at(0, "127.0.0.2")};
  send(elsewhere, packet);
  EXPECT_TRUE(metric_reaches(server, "dropped_packets_total", 1));
  EXPECT_EQ(metric_of(server, "quic_connections"), 0);
  send(socket, packet);
  EXPECT_TRUE(metric_reaches(server, "quic_connections", 1));
  EXPECT_EQ(elsewhere.available(), 0);
}

TEST(QuicAcceptor, AConnectionThatHasReadNothingWritesNothing) {
  const detail::QuicPath path{detail::SocketAddress::of(udp_at(1)),
                              detail::SocketAddress::of(udp_at(2))};
  const detail::TimePoint now{1h};
  const auto acceptor = detail::make_quic_acceptor("", "", false);
  QuicLink client{detail::make_quic_dialer(std::nullopt)->connect(path, "localhost", now),
                  QuicLink::Side::client};
  std::vector<detail::QuicPacket> packets;
  client.flush(packets, now);
  client.receive(path, acceptor->screen(path, packets.at(0).view(), now).retry.value().view(), now);
  packets.clear();
  client.flush(packets, now + 1s);
  QuicLink server{acceptor->accept(
                      path, packets.at(0).view(), [](auto, bool) {}, now + 1s),
                  QuicLink::Side::server};
  packets.clear();
  server.flush(packets, now + 1s);
  EXPECT_TRUE(packets.empty());
  EXPECT_FALSE(server.close(now + 1s));
}

TEST(QuicPort, GarbageWithAClientsIdCostsThatClientNothing) {
  RunningServer server{chatter(),
                       with_quic({.limits = {.message_bytes = 2000, .byte_rate = 5000}})};
  UdpRelay relay{server->port()};
  const auto client = connect_by(chatter().schema, relay.address());
  boost::asio::io_context io;
  boost::asio::ip::udp::socket stranger{io, udp_at(0)};
  for (int round = 0; round < 40; ++round) {
    const std::string forged = relay.last_from_client().substr(0, 9).append(1300, 'x');
    for (int i = 0; i < 8; ++i)
      stranger.send_to(boost::asio::buffer(forged), udp_at(server->port()));
    await_ticks(*client, 1);
  }
  EXPECT_EQ(metric_of(server, "refusals_total{reason=\"byte_rate\"}"), 0);
  EXPECT_EQ(stranger.available(), 0);
}

TEST(QuicPort, AnswersFromTheAddressThatItWasAskedAt) {
  RunningServer server{named_ledger(), with_quic({.listen = "0.0.0.0:0"})};
  const std::string address = "udp://127.0.0.9:" + std::to_string(server->port());
  await_ticks(*connect_by(ledger::schema(), address, {.name = "ann"}), 2);
}

TEST(QuicPort, InUseIsNamed) {
  boost::asio::io_context io;
  std::optional<RunningServer> server(std::in_place, chatter());
  const boost::asio::ip::udp::socket taken{io, udp_at((*server)->port())};
  const std::string listen = "127.0.0.1:" + std::to_string((*server)->port());
  server.reset();
  EXPECT_THAT([&] { server.emplace(chatter(), with_quic({.listen = listen})); },
              testing::ThrowsMessage<Error>(HasSubstr("cannot listen on UDP " + listen)));
}

}  // namespace
}  // namespace tickwire::test
