#include <gmock/gmock.h>

#include "server/quic/quic_game.hpp"
#include "support/live_client.hpp"
#include "transport/client_socket.hpp"

namespace tickwire::test {
namespace {

// A server's socket with a small buffer, and its peer. The test runs both contexts by hand.
class BatchedSocket : public testing::Test {
 protected:
  using Tcp = boost::asio::ip::tcp;

  BatchedSocket() {
    Tcp::acceptor acceptor(room, {boost::asio::ip::address_v4::loopback(), 0});
    peer.open(Tcp::v4());
    peer.set_option(Tcp::socket::receive_buffer_size(2048));
    peer.connect(acceptor.local_endpoint());
    peer.non_blocking(true);
    socket.emplace(acceptor.accept());
    socket->set_option(Tcp::socket::send_buffer_size(2048));
    socket->set_option(Tcp::no_delay(true));
    socket->non_blocking(true);
  }

  // Returns how many bytes the socket has taken.
  std::size_t write(const std::string& bytes, bool batched) {
    detail::SendBatch batch(senders);
    socket->write_in(batched ? &batch : nullptr);
    boost::system::error_code error;
    const std::size_t taken = socket->write_some(boost::asio::buffer(bytes), error);
    socket->write_in(nullptr);
    batch.post();
    written += bytes.substr(0, taken);
    return taken;
  }
  void read() {
    std::array<char, 700> buffer{};
    boost::system::error_code error;
    arrived.append(buffer.data(), peer.read_some(boost::asio::buffer(buffer), error));
  }
  static void run(boost::asio::io_context& io) {
    io.restart();
    io.poll();
  }
  void read_the_rest() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (arrived.size() < written.size() && std::chrono::steady_clock::now() < deadline) {
      run(senders);
      run(room);
      read();
    }
  }

  boost::asio::io_context room;
  boost::asio::io_context senders;
  Tcp::socket peer{room};
  std::optional<detail::ClientSocket> socket;
  std::string written;
  std::string arrived;
};

TEST_F(BatchedSocket, KeepsTheOrderOfAllWritesWhenTheKernelIsFull) {
  Random random(3);
  int refused = 0;
  for (int step = 0; step < 400; ++step) {
    const std::string bytes(random.integer(1, 900), static_cast<char>(step));
    refused += write(bytes, random.chance(0.8)) == 0 ? 1 : 0;
    if (random.chance(0.4)) run(senders);
    if (random.chance(0.4)) run(room);
    if (random.chance(0.3)) read();
  }
  read_the_rest();
  EXPECT_GT(refused, 0);
  EXPECT_TRUE(arrived == written);
}

TEST_F(BatchedSocket, SendsTheRestWithoutAnotherWrite) {
  EXPECT_EQ(write(std::string(16'000, 'a'), true), 16'000U);
  read();
  EXPECT_EQ(arrived, "");
  read_the_rest();
  EXPECT_EQ(arrived.size(), 16'000U);
}

TEST_F(BatchedSocket, SendsWhatWaitsAsItClosesAndNothingAfter) {
  write("last", true);
  socket.reset();
  read_the_rest();
  EXPECT_EQ(arrived, "last");
}

TEST(SendingThreads, BringEveryTickAndTheEndOnEveryTransport) {
  const Simulation game = chatter(200);
  constexpr std::size_t count = 36;
  RunningServer server{game, with_quic({.room = {.tick_rate = 100,
                                                 .last_tick = 30,
                                                 .wait_for = count,
                                                 .checksum_interval = 1,
                                                 .threads = 3}})};
  const std::array addresses{server->address(),
                             "ws://127.0.0.1:" + std::to_string(server->http_port()),
                             udp_address(server)};
  std::vector<std::unique_ptr<Client>> clients;
  std::vector<int> ticks(count);
  for (std::size_t i = 0; i < count; ++i) {
    Client& client = *clients.emplace_back(std::make_unique<Client>(game.schema, addresses[i % 3]));
    client.on_tick([&ticks, i] { ++ticks[i]; });
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    await_connection(client);
  }
  for (const auto& client : clients) EXPECT_EQ(await_close(*client).code, CloseCode::finished);
  EXPECT_THAT(ticks, testing::Each(31));
}

}  // namespace
}  // namespace tickwire::test
