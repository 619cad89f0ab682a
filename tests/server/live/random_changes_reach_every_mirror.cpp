#include <deque>

#include "games/chaos.hpp"
#include "games/mirror_auditor.hpp"

namespace tickwire::test {
namespace {

class RandomChanges : public testing::TestWithParam<std::uint64_t> {};

TEST_P(RandomChanges, ReachEveryMirrorOnEveryTick) {
  const std::uint64_t seed = GetParam();
  const bool grid = seed % 2 == 0;
  Harness harness(sample_schema(), [&](Room& room) { set_up_chaos(room, grid); },
                  {.seed = seed, .limits = {.queued_bytes = 1500}});
  std::map<std::uint64_t, WorldModel> history;
  const auto model_at = [&](std::uint64_t tick) -> const WorldModel& {
    history.try_emplace(harness.room().tick(), harness.room());
    return history.at(tick);
  };

  Random random(seed);
  std::deque<Auditor> auditors;
  for (std::uint64_t tick = 0; tick < 120 && !HasFailure(); ++tick) {
    model_at(tick);
    if (const std::size_t count = auditors.size(); count < 5 && random.chance(0.15)) {
      const ClientOptions options{.name = count % 4 == 0 ? "" : "player",
                                  .encoding = count >= 3 ? Encoding::plain : Encoding::packed};
      const Network network{.latency = std::chrono::milliseconds(random.integer(0, 1) * 20),
                            .largest_piece = 40};
      auditors.emplace_back(harness.connect(options, network), grid, model_at);
    }
    for (Auditor& auditor : auditors) {
      Network& network = auditor.client().network();
      if (auditor.checked() > 0 && random.chance(0.01)) auditor.client().drop();
      if (random.chance(network.stalled ? 0.08 : 0.02)) network.stalled = !network.stalled;
    }
    harness.tick();
  }
  int checked = 0;
  for (const Auditor& auditor : auditors) checked += auditor.checked();
  EXPECT_GT(checked, 100);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomChanges, testing::Range<std::uint64_t>(1, 9));

}  // namespace
}  // namespace tickwire::test
