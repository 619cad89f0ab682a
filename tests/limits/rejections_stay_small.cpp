#include <deque>

#include "limits_fixture.hpp"
#include "live/command_queue.hpp"
#include "server/session/rejections.hpp"
#include "tickwire/random.hpp"

namespace tickwire::test {
namespace {

using Listed = std::deque<std::pair<std::uint64_t, std::string>>;

Listed listed_after(const detail::Rejections& rejections, std::uint64_t after) {
  Listed listed;
  rejections.each_after(after, [&](std::uint64_t sequence, const std::string& reason) {
    listed.emplace_back(sequence, reason);
  });
  return listed;
}

TEST(KeptRejections, AFloodWithOneReasonCostsThatReasonOnce) {
  const std::string reason(1000, 'r');
  detail::Rejections rejections;
  const std::size_t peak = heap_peak_of([&] {
    for (std::uint64_t sequence = 1; sequence <= 5000; ++sequence) rejections.add(sequence, reason);
  });
  EXPECT_LT(peak, 2 * reason.size());
  const Listed listed = listed_after(rejections, 0);
  EXPECT_EQ(listed.size(), detail::command_window);
  EXPECT_EQ(listed.back().first, 5000U);
}

TEST(KeptRejections, EqualAPlainListUpToTheHighestNumber) {
  Random random{7};
  detail::Rejections rejections;
  Listed expected;
  for (std::uint64_t sequence = UINT64_MAX - 8000; sequence++ != UINT64_MAX;) {
    if (sequence != UINT64_MAX && random.chance(0.1)) continue;
    expected.emplace_back(sequence, random.chance(0.8) ? "no" : "never");
    rejections.add(sequence, expected.back().second);
    if (expected.size() > detail::command_window) expected.pop_front();
    if (sequence != UINT64_MAX && !random.chance(0.01)) continue;

    const std::uint64_t bound = sequence - random.integer<std::uint64_t>(0, 1500);
    Listed later = expected;
    std::erase_if(later, [&](const auto& each) { return each.first <= bound; });
    ASSERT_EQ(listed_after(rejections, 0), expected);
    ASSERT_EQ(listed_after(rejections, bound), later);
    if (random.chance(0.1)) {
      rejections.confirm(bound);
      expected = later;
    }
  }
}

}  // namespace
}  // namespace tickwire::test
