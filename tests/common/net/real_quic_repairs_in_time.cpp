// Both ends of real QUIC, with its congestion control, joined on virtual time.
#include <gmock/gmock.h>
#include <malloc.h>

#include <boost/asio/ip/udp.hpp>
#include <cmath>
#include <deque>
#include <map>
#include <tickwire/random.hpp>

#include "net/quic/quic_link.hpp"
#include "support/loss_targets.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using detail::QuicLink;
using detail::QuicPacket;
using detail::QuicPath;
using detail::TimePoint;

double in_milliseconds(std::chrono::duration<double, std::milli> time) { return time.count(); }

class QuicPair {
 public:
  explicit QuicPair(const LossTarget& link) : loss(link.loss), link_(link) {
    const auto at = [](std::uint16_t port) {
      return detail::SocketAddress::of(
          boost::asio::ip::udp::endpoint(boost::asio::ip::address_v4::loopback(), port));
    };
    from_client_ = {at(1), at(2)};
    from_server_ = {at(2), at(1)};
    client.emplace(detail::make_quic_dialer(std::nullopt)->connect(from_client_, "localhost", now),
                   QuicLink::Side::client);
    while (!server || !server->is_open()) run_for(10ms, [] {});
  }

  /// Calls `on_step` whenever the client may have got something.
  template <class OnStep>
  void run_for(TimePoint::duration time, const OnStep& on_step) {
    for (const TimePoint until = now + time;; on_step()) {
      TimePoint next = std::min(client->due_at(), server ? server->due_at() : TimePoint::max());
      if (!on_the_way_.empty()) next = std::min(next, on_the_way_.begin()->first);
      now = std::clamp(next, now, until);
      if (next > until) return;
      while (!on_the_way_.empty() && on_the_way_.begin()->first <= now) {
        const auto [to_client, bytes] = on_the_way_.extract(on_the_way_.begin()).mapped();
        to_client ? client->receive(from_client_, bytes, now) : serve(bytes);
      }
      flush(*client, false);
      if (server) flush(*server, true);
    }
  }

  double loss;
  /// From the server. Packets that would wait for more than `queue` are dropped.
  double bytes_per_second = 0;
  TimePoint::duration queue = 1s;
  TimePoint now{1h};
  std::optional<QuicLink> client;
  std::optional<QuicLink> server;
  /// With the headers of IPv4 and UDP.
  std::size_t bytes_to_client = 0;

 private:
  void serve(const std::string& packet) {
    if (!server) {
      const auto [validated, retry] = acceptor_->screen(from_server_, packet, now);
      if (retry) transmit(*retry, true);
      if (!validated) return;
      server.emplace(
          acceptor_->accept(from_server_, packet, [](auto, bool) {}, now), QuicLink::Side::server);
    }
    server->receive(from_server_, packet, now);
  }

  void flush(QuicLink& end, bool to_client) {
    if (end.ending()) throw Error(end.ending()->text);
    if (end.due_at() > now) return;
    std::vector<QuicPacket> packets;
    end.flush(packets, now);
    for (const QuicPacket& packet : packets) transmit(packet, to_client);
  }

  // Outages and the times between them are exponential.
  bool loses(bool to_client) {
    if (link_.burst == 0ms || loss == 0) return random_.chance(loss);
    auto& [dead, until] = outages_[to_client];
    while (until <= now) {
      dead = !dead;
      const auto mean = link_.burst * (dead ? 1 : (1 - loss) / loss);
      until += std::chrono::ceil<TimePoint::duration>(mean * -std::log(1 - random_.real()));
    }
    return dead;
  }

  void transmit(const QuicPacket& packet, bool to_client) {
    TimePoint leaves = now;
    if (to_client) bytes_to_client += packet.size + 28;
    if (to_client && bytes_per_second > 0) {
      if (free_at_ > now + queue) return;
      leaves = free_at_ = std::max(free_at_, now) + std::chrono::round<TimePoint::duration>(
                                                        1s * (packet.size + 28) / bytes_per_second);
    }
    if (loses(to_client)) return;
    on_the_way_.emplace(leaves + link_.round_trip / 2, std::pair(to_client, packet.view()));
  }

  LossTarget link_;
  Random random_{7};
  std::map<bool, std::pair<bool, TimePoint>> outages_{{false, {true, now}}, {true, {true, now}}};
  TimePoint free_at_;
  QuicPath from_client_;
  QuicPath from_server_;
  std::unique_ptr<detail::QuicAcceptor> acceptor_ = detail::make_quic_acceptor("", "", false);
  std::multimap<TimePoint, std::pair<bool, std::string>> on_the_way_;
};

// The server writes a tick 60 times a second, and the client an input.
class TickStream {
 public:
  TickStream(QuicPair& pair, std::size_t tick_bytes) : pair_(pair), tick_bytes_(tick_bytes) {}

  /// Returns how long each tick that has arrived was on its way, in milliseconds and sorted.
  std::vector<double> play(int seconds) {
    std::vector<double> delays;
    for (int i = 0; i < 60 * seconds; ++i) {
      pair_.server->write(tick(arrived_ + sent_at_.size()), pair_.now);
      sent_at_.push_back(pair_.now);
      pair_.run_for(8ms, [&] { read(delays); });
      pair_.client->write(std::string(14, 'i'), pair_.now);
      pair_.run_for(8667us, [&] { read(delays); });
      pair_.server->consume(pair_.server->ready().size());
    }
    std::ranges::sort(delays);
    return delays;
  }

 private:
  std::string tick(std::size_t number) const {
    std::string bytes = std::to_string(Random(number)());
    bytes.resize(tick_bytes_, static_cast<char>(number));
    return bytes;
  }

  void read(std::vector<double>& delays) {
    for (QuicLink& client = *pair_.client; client.ready().size() >= tick_bytes_; ++arrived_) {
      if (!client.ready().starts_with(tick(arrived_))) throw Error("a tick is damaged");
      client.consume(tick_bytes_);
      delays.push_back(in_milliseconds(pair_.now - sent_at_.front()));
      sent_at_.pop_front();
    }
  }

  QuicPair& pair_;
  std::size_t tick_bytes_;
  // Of the ticks that are on their way.
  std::deque<TimePoint> sent_at_;
  std::size_t arrived_ = 0;
};

class RealQuicLoss : public testing::TestWithParam<LossTarget> {};

double percentile_99(const std::vector<double>& sorted) {
  return sorted.at(sorted.size() * 99 / 100);
}

// Handshakes and BBR draw random numbers of their own, so the bounds leave room.
TEST_P(RealQuicLoss, TicksAreFarEarlierThanOnTcpAndCostWhatTheModelSays) {
  const LossTarget& target = GetParam();
  QuicPair pair{target};
  TickStream ticks{pair, 420};
  ticks.play(5);
  pair.bytes_to_client = 0;
  const std::vector<double> delays = ticks.play(60);
  const double late = percentile_99(delays) - in_milliseconds(target.round_trip) / 2;
  EXPECT_LE(late, target.burst > 0ms ? target.tcp_delay : target.tcp_delay / 2);
  EXPECT_LE(static_cast<double>(pair.bytes_to_client) / 3600, target.bytes * (420 + 52));
  EXPECT_EQ(pair.client->receiver().repaired() > 0, target.loss > 0);
  EXPECT_EQ(pair.server->receiver().repaired() > 0, target.loss > 0);
}

INSTANTIATE_TEST_SUITE_P(Targets, RealQuicLoss, testing::ValuesIn(loss_targets()),
                         testing::PrintToStringParamName());

TEST(RealQuic, GoesOnAfterOutagesOfAnyLength) {
  for (const std::size_t size : {100, 2400}) {
    QuicPair pair{loss_targets()[2]};
    TickStream ticks{pair, size};
    ticks.play(2);
    for (const int seconds : {1, 2, 3}) {
      pair.loss = 1;
      ticks.play(seconds);
      pair.loss = 0.05;
      ticks.play(3 * seconds + 2);
      EXPECT_LT(ticks.play(1).at(0), 100) << size << " bytes, " << seconds << " s";
    }
  }
}

TEST(RealQuic, ParityDoesNotCongestALinkWithAShortQueueOrALongOne) {
  for (const auto queue : {20ms, 2000ms}) {
    QuicPair pair{loss_targets()[2]};
    pair.bytes_per_second = 1.4 * 60 * 480;
    pair.queue = queue;
    TickStream ticks{pair, 420};
    ticks.play(20);
    pair.server->take_parity_bytes();
    const std::vector<double> delays = ticks.play(40);
    EXPECT_LT(pair.server->take_parity_bytes(), 0.25 * 2400 * 420) << queue.count();
    EXPECT_LT(delays.at(delays.size() / 2), 100) << queue.count();
  }
}

// ngtcp2 remembers the last gaps among its packets, and its pools keep their largest size.
TEST(RealQuic, MemorySettlesOnALossyLink) {
#ifdef TICKWIRE_SANITIZED
  GTEST_SKIP() << "sanitizers have a heap of their own";
#endif
  const auto heap_bytes = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  QuicPair pair{loss_targets()[2]};
  TickStream ticks{pair, 100};
  ticks.play(240);
  const std::size_t settled = heap_bytes();
  const std::size_t count = ticks.play(1200).size();
  EXPECT_LT(heap_bytes(), settled + count) << "a byte for each tick";
}

TEST(RealQuic, APeerThatDoesNotReadHoldsTheSenderBack) {
  QuicPair pair{loss_targets()[1]};
  const std::string block(100'000, 'b');
  std::size_t read = 0;
  for (int i = 0; i < 20; ++i) pair.client->write(block, pair.now);
  pair.client->end();
  pair.run_for(20s, [] {});
  EXPECT_LT(pair.server->ready().size(), 3 * detail::repair_to_server.window_bytes);
  for (int i = 0; i < 10'000 && !(pair.server->receiver().ended() && read == 20 * block.size());
       ++i) {
    read += pair.server->ready().size();
    pair.server->consume(pair.server->ready().size());
    pair.run_for(10ms, [] {});
  }
  EXPECT_EQ(read, 20 * block.size());
  EXPECT_TRUE(pair.server->receiver().ended());
}

}  // namespace
}  // namespace tickwire::test
