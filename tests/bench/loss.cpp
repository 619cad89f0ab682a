// A server, and clients on TCP and on QUIC at the same time, with a real lossy link between them.
// It prints one JSON line: how late their ticks were beyond the one-way trip, and how long a client
// then takes to get in over TCP when UDP is blocked.
//
// Usage: bench_loss TICK_BYTES ROUND_TRIP_MS LOSS SECONDS
#include <netinet/tcp.h>
#include <spdlog/fmt/fmt.h>

#include <iostream>
#include <list>
#include <mutex>
#include <tickwire/server.hpp>

#include "lossy_links.hpp"
#include "lossy_tunnel.hpp"

namespace lossy_links {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int clients_of_each_kind = 4;
constexpr auto warm_up = 10s;

class Comparison {
 public:
  Comparison(std::size_t tick_bytes, std::chrono::milliseconds one_way)
      : game_(timed(noise(tick_bytes))),
        one_way_(one_way),
        server_(
            game_,
            {.listen = "0.0.0.0:0", .allow_spectators = true, .log_level = "error", .quic = true}),
        runner_([this] { server_.run(); }) {}
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;
  ~Comparison() {
    clients_.clear();
    server_.stop();
  }

  /// Waits for the client's first tick.
  tickwire::Client& connect(const std::string& scheme) {
    tickwire::Client& client = clients_.emplace_back(
        game_.schema, fmt::format("{}://{}:{}", scheme, LossyTunnel::far_end, server_.port()));
    while (client.state() == tickwire::ClientState::connecting) client.wait(1s);
    client.on_desync([](std::string_view what) { throw tickwire::Error(std::string(what)); });
    return client;
  }

  void measure(const std::string& scheme, std::vector<double>& delays) {
    // A handshake that loses several packets in a row falls back.
    for (int tries = 1; connect(scheme).transport() != scheme; ++tries) {
      if (tries == 5) throw tickwire::Error("no client gets through over " + scheme);
      clients_.pop_back();
    }
    tickwire::Client& client = clients_.back();
    client.on_skip(
        [](std::uint64_t, std::uint64_t) { throw tickwire::Error("a tick was skipped"); });
    client.on_tick([this, &client, &delays] {
      const auto arrived_at = tickwire::test::session_of(client).arrived_at();
      const std::scoped_lock lock{mutex_};
      delays.push_back(Milliseconds(arrived_at - sent_at_.at(client.tick()) - one_way_).count());
    });
  }

  void follow(Clock::duration time) {
    for (const auto until = Clock::now() + time; Clock::now() < until;) {
      std::this_thread::sleep_for(20ms);
      for (tickwire::Client& client : clients_) {
        if (!client.poll()) throw tickwire::Error(client.close_reason()->text);
      }
    }
  }

 private:
  tickwire::Simulation timed(tickwire::Simulation game) {
    game.set_up = [this, set_up = game.set_up](tickwire::Room& room) {
      set_up(room);
      room.systems().add("time", [this, &room] {
        const std::scoped_lock lock{mutex_};
        sent_at_.resize(room.tick() + 1, Clock::now());
      });
    };
    return game;
  }

  std::mutex mutex_;
  // By tick.
  std::vector<Clock::time_point> sent_at_;
  tickwire::Simulation game_;
  std::chrono::milliseconds one_way_;
  tickwire::Server server_;
  std::jthread runner_;
  std::list<tickwire::Client> clients_;
};

// What a server's request for BBR comes to in this network.
std::string tcp_algorithm() {
  const int probe = ::socket(AF_INET, SOCK_STREAM, 0);
  ::setsockopt(probe, IPPROTO_TCP, TCP_CONGESTION, "bbr", 3);
  std::array<char, 17> name{};
  socklen_t size = name.size() - 1;
  ::getsockopt(probe, IPPROTO_TCP, TCP_CONGESTION, name.data(), &size);
  ::close(probe);
  return name.data();
}

void compare(std::size_t tick_bytes, std::chrono::milliseconds one_way, double loss,
             std::chrono::seconds time) {
  LossyTunnel tunnel{one_way, loss};
  std::vector<double> tcp;
  std::vector<double> quic;
  Comparison comparison{tick_bytes, one_way};
  for (int i = 0; i < clients_of_each_kind; ++i) {
    comparison.measure("tcp", tcp);
    comparison.measure("udp", quic);
  }
  comparison.follow(warm_up);
  tcp.clear();
  quic.clear();
  comparison.follow(time);

  tunnel.blocks_udp = true;
  const Clock::time_point start = Clock::now();
  if (comparison.connect("udp").tick() == 0) throw tickwire::Error("a client did not fall back");
  std::cout << fmt::format(
      R"({{"tcp_algorithm": "{}", "tcp": {}, "quic": {}, "first_tick_with_udp_blocked": {}}})"
      "\n",
      tcp_algorithm(), quantile(tcp, 0.99), quantile(quic, 0.99),
      Milliseconds(Clock::now() - start).count());
}

}  // namespace
}  // namespace lossy_links

int main(int argc, char** argv) try {
  if (argc != 5) throw tickwire::Error("the arguments are TICK_BYTES ROUND_TRIP_MS LOSS SECONDS");
  lossy_links::compare(std::stoul(argv[1]), std::chrono::milliseconds(std::stoi(argv[2]) / 2),
                       std::stod(argv[3]), std::chrono::seconds(std::stoi(argv[4])));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench_loss: " << error.what() << '\n';
  return 1;
}
