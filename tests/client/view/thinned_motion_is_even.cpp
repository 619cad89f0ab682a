#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/interpolation.hpp>
#include <tickwire/replay.hpp>

#include "games/convoy.hpp"
#include "support/scratch_folder.hpp"

namespace convoy {
namespace {

using namespace std::chrono_literals;
using namespace tickwire;

// A cart moves one unit a tick, so what is drawn must equal the time at which it is drawn.
class Painter {
 public:
  explicit Painter(Mirror& mirror) : mirror_(mirror), carts_(mirror), fuel_(mirror) {}

  void draw(double time, double tolerance) {
    const EntityId id = mirror_.registry().find(Key(3)).value().id();
    EXPECT_NEAR(carts_.at(id, time).x, time, tolerance) << "tick " << mirror_.tick();
    EXPECT_NEAR(fuel_.at(id, time).used, time - (fuel_period - 1), tolerance)
        << "tick " << mirror_.tick();
    if (last_) {
      EXPECT_NEAR(time - *last_, 1, 0.11) << "tick " << mirror_.tick();
    }
    last_ = time;
  }

 private:
  const Mirror& mirror_;
  Interpolation<Cart> carts_;
  Interpolation<Fuel> fuel_;
  std::optional<double> last_;
};

struct Road {
  std::size_t budget;
  bool far_cells;
};

class EvenMotion : public testing::TestWithParam<Road> {};

TEST_P(EvenMotion, LiveAndInTheClientsRecording) {
  const auto [budget, far_cells] = GetParam();
  const test::ScratchFolder folder;
  Harness harness(simulation(far_cells));
  TestClient& client =
      harness.connect({.name = "ann", .record = folder / "seen"}, {.latency = 30ms});
  Painter painter(client);
  ASSERT_TRUE(harness.tick_until([&] { return client.player().has_value(); }));
  const Player player = harness.room().players().at(0);
  player.set_budget(budget);
  // The carts pass the player after the stride has settled.
  player.entity().set(Cart{900, 0});
  harness.tick(700);
  // A thinned client is not told in which of its ticks a cart entered a far cell.
  const double tolerance = budget > 0 && far_cells ? far_period - 1 : 1e-6;
  const std::uint32_t stride = client.stride();
  EXPECT_EQ(stride > 1, budget > 0);
  for (int frame = 0; frame < 400 && !HasFailure(); ++frame) {
    harness.tick();
    ASSERT_EQ(client.stride(), stride);
    painter.draw(client.render_time(), tolerance);
  }
  harness.stop();

  Replay replay(schema(), folder / "seen");
  Painter replayed(replay);
  while (replay.advance(1s / tick_rate) && replay.tick() < 1080 && !HasFailure()) {
    if (replay.tick() > 700) replayed.draw(replay.render_time(), tolerance);
  }
  EXPECT_GE(replay.tick(), 1080);
}

INSTANTIATE_TEST_SUITE_P(Roads, EvenMotion,
                         testing::Values(Road{0, false}, Road{0, true}, Road{1000, false},
                                         Road{800, true}));

}  // namespace
}  // namespace convoy
