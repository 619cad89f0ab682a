// docs/guides/testing.md shows this test.
#include <tickwire/matchers.hpp>

#include "arena.hpp"

TEST(Arena, AMoveIsOneStride) {
  tickwire::Harness game{arena::simulation()};
  auto& ann = game.join("ann", {.latency = std::chrono::milliseconds(50)});
  const double x = ann.entity()->get<arena::Body>().x;
  ann.send(arena::Move{1, 0});
  ASSERT_TRUE(game.tick_until([&] { return ann.acked() == 1; }));
  EXPECT_EQ(ann.entity()->get<arena::Body>().x, x + arena::stride);
  game.settle();
  EXPECT_THAT(ann, tickwire::InSync());
}
