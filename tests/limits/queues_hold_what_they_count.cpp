#include "limits_fixture.hpp"
#include "replication/send/send_queue.hpp"

namespace tickwire::test {
namespace {

TEST(Backlog, TakesLittleMoreMemoryThanItsBytesWhateverTheSizeOfATick) {
  constexpr std::size_t backlog = std::size_t{2} << 20U;
  for (const std::size_t size : {7, 1000, 1900, 33'000, 100'000}) {
    const std::string tick = std::string(size - 1, 't') + '\n';
    detail::SendQueue outbox;
    const std::size_t peak = heap_peak_of([&] {
      while (outbox.pushed() < backlog) outbox.push(tick);
    });
    EXPECT_LT(peak, outbox.pushed() + (backlog / 16)) << size;
    EXPECT_TRUE(outbox.take() == repeated(tick, outbox.pushed() / size)) << size;
  }
}

}  // namespace
}  // namespace tickwire::test
