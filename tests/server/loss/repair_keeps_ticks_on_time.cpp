#include <gmock/gmock.h>

#include "bench/lossy_links.hpp"
#include "support/loss_targets.hpp"

namespace tickwire::test {
namespace {

Network link_of(const LossTarget& target, Network::Transport transport) {
  return {.latency = target.round_trip / 2,
          .loss = target.loss,
          .burst = target.burst,
          .transport = transport};
}

class LossyLink : public testing::TestWithParam<LossTarget> {
 protected:
  void SetUp() override {
#ifdef TICKWIRE_SANITIZED
    GTEST_SKIP() << "its 18,000 ticks take minutes under a sanitizer";
#endif
  }
};

TEST_P(LossyLink, QuicMeetsItsTargetsForSmallAndLargeTicks) {
  const LossTarget& target = GetParam();
  for (const std::size_t size : {100, 420, 6000}) {
    SCOPED_TRACE(size);
    const auto tcp = lossy_links::measure(size, {}, 5);
    EXPECT_NEAR(tcp.stream_bytes_per_tick, static_cast<double>(size), 6);
    const auto quic = lossy_links::measure(size, link_of(target, Network::Transport::quic), 300);
    const double delay = lossy_links::quantile(quic.of_ticks, 0.99);
    const double bytes = quic.link_bytes_per_tick / tcp.link_bytes_per_tick;
    RecordProperty("delay_" + std::to_string(size), std::to_string(delay));
    RecordProperty("bytes_" + std::to_string(size), std::to_string(bytes));
    EXPECT_LE(delay, target.quic_delay);
    EXPECT_LE(bytes, target.bytes_for(size));
  }
}

// The model must not make TCP look worse than it is.
TEST_P(LossyLink, TcpIsAboutAsLateAsAnotherSimulationSays) {
  const LossTarget& target = GetParam();
  const auto tcp = lossy_links::measure(420, link_of(target, Network::Transport::tcp), 300);
  const double delay = lossy_links::quantile(tcp.of_ticks, 0.99);
  RecordProperty("delay_420", std::to_string(delay));
  EXPECT_GE(delay, 0.6 * target.tcp_delay);
  EXPECT_LE(delay, target.tcp_delay);
}

INSTANTIATE_TEST_SUITE_P(Targets, LossyLink, testing::ValuesIn(loss_targets()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tickwire::test
