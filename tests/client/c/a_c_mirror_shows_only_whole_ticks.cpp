#include "c/mirror/live_mirror.hpp"
#include "c_mirror.hpp"
#include "support/pipeline.hpp"
#include "support/scripted_transport.hpp"

namespace tickwire::test {
namespace {

class ACMirror : public testing::Test {
 protected:
  void start(std::size_t memory_limit) {
    auto owned = std::make_unique<test::ScriptedTransport>();
    transport_ = owned.get();
    mirror_.emplace(handle_of(
        new detail::LiveMirror(std::move(owned), {.client = {.memory_limit = memory_limit}})));
    spots_ = mirror_->column<Spot>("Spot", {TW_FIELD(Spot, x, TW_AS_FLOAT)});
    source_.delta();
    v1::ServerMessage message;
    message.mutable_welcome()->set_version(1);
    message.mutable_welcome()->set_tick_rate(60);
    source_.local().wire().to_proto(*message.mutable_welcome()->mutable_schema());
    transport_->deliver(detail::frame_of(message));
    deliver(source_.snapshot());
    ASSERT_EQ(tw_poll(*mirror_, 0), TW_OK);
  }

  void deliver(const v1::Tick& tick) {
    v1::ServerMessage message;
    *message.mutable_tick() = tick;
    transport_->deliver(detail::frame_of(message));
  }

  std::vector<std::int32_t> notices() {
    std::vector<std::int32_t> kinds;
    for (tw_notice notice{.size = sizeof notice}; tw_next(*mirror_, &notice) == TW_OK;)
      kinds.push_back(notice.kind);
    return kinds;
  }

  Registry world_;
  Entity entity_ = world_.create(Spot{1, 2});
  Source source_{world_, spot_schema()};
  test::ScriptedTransport* transport_ = nullptr;
  std::optional<CMirror> mirror_;
  tw_column* spots_ = nullptr;
};

TEST_F(ACMirror, NeverShowsPartOfADeltaThatDidNotFit) {
  start(default_memory_limit);
  entity_.set(Spot{5, 2});
  v1::Tick tick = source_.delta();
  tick.add_sections()->add_destroyed(9);
  deliver(tick);
  EXPECT_EQ(tw_poll(*mirror_, 0), TW_NONE);
  EXPECT_THAT(notices(), testing::ElementsAre(TW_DESYNCED));
  const tw_value* value = nullptr;
  Spot row;
  EXPECT_EQ(tw_get(*mirror_, entity_.id().value(), "Spot", &value), TW_NOT_READY);
  EXPECT_EQ(tw_column_get(spots_, entity_.id().value(), &row), TW_NOT_READY);

  deliver(source_.snapshot());
  EXPECT_EQ(tw_poll(*mirror_, 0), TW_OK);
  EXPECT_THAT(notices(), testing::ElementsAre(TW_DESTROYED, TW_CREATED));
  EXPECT_EQ(rows_of<Spot>(spots_).at(entity_).x, 5);
}

TEST_F(ACMirror, LeavesTicksForTheNextPollAndLosesNoNoticeWhenTheyFillItsMemory) {
  start(std::size_t{1} << 20U);
  succeeded(tw_watch(*mirror_, "text"));
  constexpr int ticks = 100;
  for (int tick = 0; tick < ticks; ++tick) {
    entity_.set(std::string(20'000, static_cast<char>('a' + tick % 2)));
    deliver(source_.delta());
  }
  std::size_t polls = 0;
  std::size_t changes = 0;
  for (; tw_poll(*mirror_, 0) == TW_OK; ++polls) changes += notices().size();
  EXPECT_EQ(changes, ticks);
  EXPECT_GT(polls, 5U);
}

}  // namespace
}  // namespace tickwire::test
