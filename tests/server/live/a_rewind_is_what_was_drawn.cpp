#include <gmock/gmock.h>

#include <tickwire/harness.hpp>
#include <tickwire/view.hpp>

#include "games/kart.hpp"
#include "support/client_session_of.hpp"
#include "support/scratch_folder.hpp"

namespace kart {
namespace {

using namespace std::chrono_literals;
using namespace tickwire;

// Tells the room what it draws, and compares that with what the room rewinds to.
class Witness {
 public:
  explicit Witness(TestClient& client) : client_(client), view_(client, driving) {
    client.on_event([this](const Rewound& answer) { compare(answer); });
  }

  void look() {
    Drawn& drawn = drawn_.emplace_back();
    view_.registry().each([&](ConstEntity entity, const Spot& spot, const Glow& glow) {
      drawn[entity] = {entity, spot, glow.level};
    });
    extrapolated += view_.time() > static_cast<double>(client_.tick()) ? 1 : 0;
    client_.send(Look{static_cast<int>(drawn_.size() - 1)});
  }

  // These two count values of Glow.
  int equal = 0;
  int different = 0;
  int undrawn = 0;
  int extrapolated = 0;

 private:
  using Drawn = std::map<EntityId, Sighting>;

  void compare(const Rewound& answer) {
    const Drawn& drawn = drawn_.at(static_cast<std::size_t>(answer.number));
    for (const auto& [id, spot, glow] : answer.all) {
      if (!glow) continue;
      const auto seen = drawn.find(id);
      undrawn += seen == drawn.end() ? 1 : 0;
      if (seen == drawn.end()) continue;
      const Spot& shown = seen->second.spot;
      const double off = std::hypot(shown.x - spot.x, shown.y - spot.y, shown.turn - spot.turn);
      EXPECT_LT(off, 1e-4) << "entity " << id << " in tick " << answer.tick;
      ++(std::abs(seen->second.glow.value() - *glow) < 1e-4 ? equal : different);
    }
  }

  TestClient& client_;
  View view_;
  std::vector<Drawn> drawn_;
};

struct RewindCase {
  std::uint64_t seed;
  std::size_t budget;
  bool far_cells;
};

class RewindsOfDrones : public testing::TestWithParam<RewindCase> {};

TEST_P(RewindsOfDrones, EqualThePictureAndVerify) {
  const auto [seed, budget, far_cells] = GetParam();
  const test::ScratchFolder folder;
  const Simulation game = simulation({true, far_cells});
  Harness harness(game, {.seed = seed, .record = folder / "race"});
  TestClient& ann = harness.join("ann", {.latency = 40ms, .jitter = 30ms});
  harness.room().players().at(0).set_budget(budget);
  Witness witness(ann);
  harness.tick(300);
  Random random(seed);
  std::uint32_t longest_stride = 0;
  for (int frame = 0; frame < 600; ++frame, harness.tick()) {
    ann.network().stalled = frame % 100 > 92;
    if (random.chance(budget > 0 ? 0.03 : 0.3)) witness.look();
    longest_stride = std::max(longest_stride, ann.stride());
  }
  harness.stop();
  EXPECT_EQ(longest_stride > 1, budget > 0);
  EXPECT_TRUE(budget > 0 || far_cells || witness.extrapolated > 0);
  EXPECT_GT(witness.equal, 100);
  // On a thinned client, a component with a rate is approximate for one sample after it appears.
  EXPECT_LE(witness.different, budget > 0 ? witness.equal / 10 : 0);
  EXPECT_EQ(witness.undrawn, 0);
  const Verification result = verify(game, folder / "race");
  EXPECT_TRUE(result) << result;
}

INSTANTIATE_TEST_SUITE_P(Links, RewindsOfDrones,
                         testing::Values(RewindCase{1, 0, false}, RewindCase{2, 0, true},
                                         RewindCase{3, 0, true}, RewindCase{4, 2500, false}));

class Rewinding : public testing::Test {
 protected:
  static Simulation with_a_runner() {
    return {schema(), [](Room& room) {
              simulation().set_up(room);
              room.systems().add("run", [&room] {
                room.registry()["runner"].set(Spot{static_cast<double>(room.tick())});
              });
            }};
  }

  /// How many ticks back the room goes for a client that claims to look at `time`.
  std::optional<double> ticks_back(double time) {
    std::optional<Rewound> answer;
    Hook hook = ann.on_event([&](const Rewound& rewound) { answer = rewound; });
    test::session_of(ann).look_at(time);
    ann.send(Look{});
    EXPECT_TRUE(game.tick_until([&] { return answer.has_value(); }));
    hook.remove();
    const auto x = runner_in(answer.value());
    return x ? std::optional(static_cast<double>(answer.value().tick) - *x) : std::nullopt;
  }
  std::optional<double> runner_in(const Rewound& answer) {
    const auto found =
        std::ranges::find(answer.all, game.room().registry()["runner"].id(), &Sighting::id);
    return found != answer.all.end() ? std::optional(found->spot.x) : std::nullopt;
  }
  double now() { return static_cast<double>(game.room().tick()); }

  test::ScratchFolder folder;
  Harness game{with_a_runner(), {.save = folder / "save"}};
  TestClient& ann = game.join("ann", {.latency = 50ms});
};

TEST_F(Rewinding, AFalseTimeGainsNoMoreThanTheRoundTripAndTheAllowance) {
  game.tick(300);
  // 100 ms, 150 ms and two ticks, and then the tick in which the command is applied.
  EXPECT_THAT(ticks_back(0), testing::Optional(testing::DoubleNear(6 + 9 + 2 + 1, 1)));
  EXPECT_THAT(ticks_back(1e15), testing::Optional(testing::Ge(0)));
  EXPECT_THAT(ticks_back(std::nan("")), testing::Optional(testing::Le(19)));
}

TEST_F(Rewinding, NoLinkGetsMoreThanTheLimit) {
  ann.network().latency = 900ms;
  game.tick(1200);
  EXPECT_THAT(ticks_back(0), testing::Optional(60));
}

TEST_F(Rewinding, ItGivesNothingThatThePlayerCouldNotSeeThen) {
  const Entity runner = game.room().registry()["runner"];
  runner.set(visible_to(Team{9}));
  game.tick(100);
  EXPECT_EQ(ticks_back(now()), std::nullopt);
  runner.remove<Audience>();
  EXPECT_EQ(ticks_back(now() - 4), std::nullopt);
  game.tick(20);

  // Nor does it glide towards where the runner went once it was hidden.
  const double last_seen = now();
  runner.set(visible_to(Team{9}));
  game.tick(5);
  std::optional<double> x;
  ann.on_event([&](const Rewound& rewound) { x = runner_in(rewound); });
  ASSERT_TRUE(ticks_back(last_seen + 0.5));
  EXPECT_EQ(x, last_seen);
}

TEST_F(Rewinding, ASaveKeepsThePast) {
  ann.network().latency = {};
  game.tick(100);
  const double time = now() - 3.25;
  std::optional<double> x;
  ann.on_event([&](const Rewound& rewound) { x = runner_in(rewound); });
  test::session_of(ann).look_at(time);
  ann.send(Look{});
  game.restart();
  while (ann.state() != ClientState::connected && game.room().tick() < 110) {
    game.settle();
    game.tick();
  }
  ASSERT_TRUE(game.tick_until([&] { return x.has_value(); }));
  EXPECT_EQ(x, time);
}

TEST(AHistory, SaysWhatItNeeds) {
  const auto refusal = [](const std::function<void(Room&)>& set_up, const char* text) {
    EXPECT_THAT([&] { Harness(schema(), set_up); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(text)));
  };
  refusal([](Room& room) { History<Pad>(room, 1s); }, "declares no component");
  refusal([](Room& room) { History<Spot>(room, 11s); }, "up to 10 seconds");
  refusal([](Room& room) { History<Spot>(room, 0s); }, "more than 0");
  refusal([](Room& room) { room.on_start([&room] { History<Spot>(room, 1s); }); }, "set-up");
}

}  // namespace
}  // namespace kart
