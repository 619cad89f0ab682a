#include <tickwire/harness.hpp>
#include <tickwire/prediction.hpp>
#include <tickwire/view.hpp>

#include "c_mirror.hpp"
#include "games/kart.hpp"
#include "net/quic/quic.hpp"

namespace tickwire::test::karts {
namespace {

using namespace std::chrono_literals;
using kart::Driver;
using kart::Pad;
using kart::Spot;

/// kart::driving for the C library. `also` runs in each step.
struct KartPrediction {
  static void drive(const tw_step_info* step, void* user) {
    auto& spot = *static_cast<Spot*>(step->rows[0]);
    const auto& pad = *static_cast<const Pad*>(step->input);
    spot.x += pad.dx;
    spot.y += pad.dy;
    const bool jumps = pad.jump && !static_cast<const Pad*>(step->previous)->jump;
    static_cast<Driver*>(step->rows[1])->jumps += jumps ? 1 : 0;
    if (const auto& also = static_cast<KartPrediction*>(user)->also) also(*step);
  }

  std::vector<tw_field> spot{TW_FIELD(Spot, x, TW_AS_DOUBLE), TW_FIELD(Spot, y, TW_AS_DOUBLE),
                             TW_FIELD(Spot, turn, TW_AS_DOUBLE)};
  std::vector<tw_field> driver{TW_FIELD(Driver, jumps, TW_AS_INT32)};
  std::vector<tw_field> pad{TW_FIELD(Pad, dx, TW_AS_DOUBLE), TW_FIELD(Pad, dy, TW_AS_DOUBLE),
                            TW_FIELD(Pad, jump, TW_AS_BOOL)};
  std::array<tw_layout, 3> layouts{layout_of<Spot>(spot), layout_of<Driver>(driver),
                                   layout_of<Pad>(pad)};
  std::array<const char*, 2> names{"Spot", "Driver"};
  std::array<const tw_layout*, 2> rows{layouts.data(), &layouts[1]};
  tw_prediction given{sizeof given, "Pad", &layouts[2], names.data(), rows.data(), 2, drive, this};
  std::function<void(const tw_step_info&)> also;
};

/// The room also shoves and turns each kart now and then, which no client can foresee.
Simulation bumpy_track() {
  Simulation track = kart::simulation();
  track.set_up = [rules = track.set_up](Room& room) {
    rules(room);
    room.systems().add("shove", [&room](const Driver&, Spot& spot) {
      if (!room.random().chance(0.03)) return;
      spot.x += 5;
      spot.turn = room.random().real(-3, 3);
    });
  };
  return track;
}

class CPrediction : public testing::TestWithParam<std::uint64_t> {};
INSTANTIATE_TEST_SUITE_P(Seeds, CPrediction, testing::Range<std::uint64_t>(1, 5));

TEST_P(CPrediction, DrawsWhatAViewDraws) {
  const double loss = GetParam() > 1 ? 0.1 : 0;
  const bool quic = GetParam() % 2 == 0 && detail::quic_is_built();
  Harness harness{bumpy_track(), {.seed = GetParam()}};
  TestClient& typed =
      harness.join("ann", {.latency = 50ms,
                           .loss = loss,
                           .transport = quic ? Network::Transport::quic : Network::Transport::tcp});
  const View view{typed, kart::driving};
  typed.poll();

  const CGame game{bumpy_track(), GetParam()};
  const CMirror mirror = game.join("ann", {.latency_seconds = 0.05, .loss = loss, .quic = quic});
  KartPrediction prediction;
  tw_column* spots = mirror.column<Spot>("Spot", prediction.spot, TW_SMOOTH);
  tw_column* drivers = mirror.column<Driver>("Driver", prediction.driver, TW_SMOOTH);
  succeeded(tw_predict(mirror, &prediction.given));

  Random random{GetParam()};
  for (int tick = 0; tick < 400; ++tick) {
    const Pad pad{static_cast<double>(random.integer(-64, 64)) / 64, 1, tick % 40 > 30};
    typed.send(pad);
    mirror.send("Pad", "{\"dx\": " + std::to_string(pad.dx) +
                           ", \"dy\": 1, \"jump\": " + (pad.jump ? "true}" : "false}"));
    harness.tick();
    game.tick();
    const ConstEntity me = view.entity().value();
    const Spot drawn = rows_of<Spot>(spots).at(me);
    ASSERT_NEAR(drawn.x, me.get<Spot>().x, 1e-9) << tick;
    ASSERT_NEAR(drawn.y, me.get<Spot>().y, 1e-9) << tick;
    ASSERT_NEAR(drawn.turn, me.get<Spot>().turn, 1e-9) << tick;
    ASSERT_EQ(rows_of<Driver>(drivers).at(me).jumps, me.get<Driver>().jumps) << tick;
  }
  const tw_info info = mirror.info();
  const Client::Figures figures = typed.figures();
  EXPECT_GT(info.corrections, 3U);
  EXPECT_EQ(info.starved_inputs > 0, loss > 0);
  EXPECT_EQ(std::tuple(info.corrections, info.rollbacks, info.replayed_ticks, info.starved_inputs),
            std::tuple(figures.corrections, figures.rollbacks, figures.replayed_ticks,
                       figures.starved_inputs));
}

TEST_P(CPrediction, ALateInputIsNoCorrectionHereOrInAPrediction) {
  if (!detail::quic_is_built()) GTEST_SKIP() << detail::quic_is_missing;
  const Network network{.latency = 50ms, .loss = 0.05, .transport = Network::Transport::quic};
  Harness harness{kart::simulation(), {.seed = GetParam()}};
  TestClient& typed = harness.join("ann", network);
  const Prediction<Spot> spot{typed, [](Spot& own, const Pad& pad) { own.x += pad.dx; },
                              [](Spot& own, const Pad& pad) { own.y += pad.dy; }};
  const CGame game{kart::simulation(), GetParam()};
  const CMirror mirror = game.join("ann", {.latency_seconds = 0.05, .loss = 0.05, .quic = 1});
  const KartPrediction prediction;
  succeeded(tw_predict(mirror, &prediction.given));
  for (int tick = 0; tick < 600; ++tick) {
    typed.send(Pad{1, 1});
    mirror.send("Pad", R"({"dx": 1})");
    harness.tick();
    game.tick();
  }
  EXPECT_GT(std::min(typed.figures().starved_inputs, mirror.info().starved_inputs), 0U);
  EXPECT_EQ(std::pair(typed.figures().corrections, mirror.info().corrections), std::pair(0UL, 0UL));
}

class CPredictor : public testing::Test {
 protected:
  tw_status start() { return tw_predict(ann_, &prediction_.given); }

  KartPrediction prediction_;
  CGame game_{kart::simulation()};
  CMirror ann_ = game_.join("ann", {.latency_seconds = 0.05});
  EntityId me_{ann_.info().entity};
};

TEST_F(CPredictor, ReadsItsMirrorAndChangesNothingThere) {
  std::vector<tw_status> statuses;
  prediction_.also = [&](const tw_step_info& step) {
    EXPECT_GT(step.tick, ann_.info().tick);
    EXPECT_TRUE(rows_of<Spot>(ann_.column<Spot>("Spot", prediction_.spot)).contains(me_));
    const tw_value* value = nullptr;
    EXPECT_EQ(tw_get(ann_, me_.value(), "Driver", &value), TW_OK);
    EXPECT_THAT(tw_send(ann_, "Look", value, nullptr), FailsWith(TW_INVALID, "can only read"));
    statuses = {tw_close(ann_), tw_predict(ann_, nullptr), tw_game_tick(game_, 0),
                tw_game_close(game_)};
  };
  ASSERT_EQ(start(), TW_OK);
  game_.tick();
  EXPECT_THAT(statuses, testing::ElementsAre(TW_INVALID, TW_INVALID, TW_INVALID, TW_INVALID));
}

TEST_F(CPredictor, LeavesItsCallerTheValueThatItHolds) {
  const tw_value* spot = nullptr;
  const tw_value* driver = nullptr;
  prediction_.also = [&](const tw_step_info&) { tw_get(ann_, me_.value(), "Driver", &driver); };
  ASSERT_EQ(tw_get(ann_, me_.value(), "Spot", &spot), TW_OK);
  ASSERT_EQ(start(), TW_OK);
  EXPECT_TRUE(tw_member(driver, "jumps") != nullptr && tw_member(spot, "turn") != nullptr);
}

TEST_F(CPredictor, CanBeginInMidPlay) {
  tw_column* drawn = ann_.column<Spot>("Spot", prediction_.spot, TW_SMOOTH);
  ann_.send("Pad", R"({"dx": 1, "jump": true})");
  for (int tick = 0; tick < 30; ++tick) game_.tick();
  prediction_.also = [](const tw_step_info& step) {
    EXPECT_TRUE(static_cast<const Pad*>(step.previous)->jump);
  };
  ASSERT_EQ(start(), TW_OK);
  const double x = rows_of<Spot>(drawn).at(me_).x;
  ASSERT_EQ(start(), TW_OK);
  EXPECT_EQ(rows_of<Spot>(drawn).at(me_).x, x);
  for (int tick = 0; tick < 30; ++tick) game_.tick();
  EXPECT_EQ(ann_.info().corrections, 0U);
}

TEST_F(CPredictor, ShowsOnlyInSmoothColumnsAndOnlyWhileItLasts) {
  tw_column* newest = ann_.column<Spot>("Spot", prediction_.spot);
  tw_column* drawn = ann_.column<Spot>("Spot", prediction_.spot, TW_SMOOTH);
  ASSERT_EQ(start(), TW_OK);
  ann_.send("Pad", R"({"dx": 1})");
  for (int tick = 0; tick < 4; ++tick) game_.tick();
  EXPECT_GT(rows_of<Spot>(drawn).at(me_).x, 1);
  EXPECT_EQ(rows_of<Spot>(newest).at(me_).x, 0);
  ASSERT_EQ(tw_predict(ann_, nullptr), TW_OK);
  EXPECT_EQ(rows_of<Spot>(drawn).at(me_).x, 0);
}

TEST_F(CPredictor, AMistakeIsNamed) {
  const auto refused = [this](const auto& spoil, const char* cause) {
    KartPrediction wrong;
    spoil(wrong);
    EXPECT_THAT(tw_predict(ann_, &wrong.given), FailsWith(TW_INVALID, cause));
  };
  refused([](auto& wrong) { wrong.given.input = "Look"; }, "each_tick()");
  refused([](auto& wrong) { wrong.names[1] = "Glow"; }, "predicted()");
  refused([](auto& wrong) { wrong.names[1] = "Spot"; }, "twice");
  refused([](auto& wrong) { wrong.names[1] = "Pilot"; }, "known: ");
  refused([](auto& wrong) { wrong.spot[0].name = "z"; }, R"("Spot": unknown field "z")");
  refused([](auto& wrong) { wrong.given.count = 0; }, "from 1 to 64");
  refused([](auto& wrong) { wrong.given.smoothing_seconds = 11; }, "from 0 to 10");
  refused([](auto& wrong) { wrong.given.predictor = nullptr; }, "is null");
  refused([](auto& wrong) { wrong.given.layouts = nullptr; }, "is null");
  refused([](auto& wrong) { wrong.names[0] = nullptr; }, "is null");
  EXPECT_THAT(tw_predict(game_.join(nullptr), &prediction_.given),
              FailsWith(TW_INVALID, "spectator"));
}

TEST_F(CPredictor, ANumberThatTheGamesFieldCannotHoldEndsIt) {
  prediction_.driver[0].type = TW_AS_FLOAT;
  prediction_.also = [](const tw_step_info& step) { *static_cast<float*>(step.rows[1]) = 0.5F; };
  EXPECT_THAT(start(), FailsWith(TW_INVALID, R"(field "jumps", of the type int32, cannot be 0.5)"));
  EXPECT_EQ(tw_game_tick(game_, 0), TW_OK);
}

}  // namespace
}  // namespace tickwire::test::karts
