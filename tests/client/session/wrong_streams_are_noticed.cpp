
#include "client/session/client_session.hpp"
#include "support/pipeline.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

// Plays the server by hand.
class ScriptedTransport final : public detail::ClientTransport {
 public:
  void connect(std::string) override {}
  void send(std::string frames) override { sent += frames; }
  void disconnect() override {}
  std::optional<detail::TransportEvent> next() override {
    if (incoming.empty()) return std::nullopt;
    return detail::TransportEvent{false, std::exchange(incoming, {}), {}};
  }
  void wait(detail::TimePoint) override {}
  detail::TimePoint now() const override { return {}; }

  std::string incoming;
  std::string sent;
};

class WrongStream : public testing::Test {
 protected:
  void SetUp() override {
    world["a"].set(Spot{1, 2}).add_tag("t");
    world["b"].set(Spot{3, 4});
    source.delta();
    v1::ServerMessage message;
    message.mutable_welcome()->set_version(1);
    message.mutable_welcome()->set_tick_rate(60);
    source.local().wire().to_proto(*message.mutable_welcome()->mutable_schema());
    transport->incoming = detail::frame_of(message);
    ASSERT_NE(deliver(source.snapshot()), nullptr);
  }

  const detail::Arrival* deliver(const v1::Tick& tick) {
    v1::ServerMessage message;
    *message.mutable_tick() = tick;
    transport->incoming += detail::frame_of(message);
    return session.next();
  }

  void expect_recovery(const char* cause) {
    EXPECT_THAT(session.take_desyncs(), testing::ElementsAre(HasSubstr(cause)));
    v1::ClientMessage resync;
    resync.mutable_resync();
    EXPECT_EQ(std::exchange(transport->sent, {}), detail::frame_of(resync));
    EXPECT_EQ(deliver(source.delta()), nullptr);
    ASSERT_NE(deliver(source.snapshot()), nullptr);
    world["b"].get<Spot>().y += 1;
    ASSERT_NE(deliver(source.delta()), nullptr);
    EXPECT_THAT(session.take_desyncs(), testing::IsEmpty());
    EXPECT_EQ(session.wire_state().size(), 2U);
  }

  Registry world;
  Source source{world, spot_schema()};
  ScriptedTransport* transport = new ScriptedTransport;
  detail::ClientSession session{std::unique_ptr<detail::ClientTransport>(transport), {}};
};

TEST_F(WrongStream, ALostChangeOfAnyKindFailsTheChecksum) {
  const std::vector<std::function<void()>> changes{[&] { world["a"].get<Spot>().x += 1; },
                                                   [&] { world["a"].remove_tag("t"); },
                                                   [&] { world["a"].set(std::string("words")); },
                                                   [&] { world["a"].add_relation("r", world["b"]); },
                                                   [&] { world["a"].set_link(world["b"], 1); },
                                                   [&] { world["a"].set_link(world["b"], 2); }};
  for (const auto& change : changes) {
    change();
    v1::Tick tick = source.delta();
    tick.mutable_sections(0)->clear_packed();
    tick.mutable_sections(0)->clear_changed();
    deliver(tick);
    expect_recovery("checksum");
  }
}

TEST_F(WrongStream, ADeltaThatDoesNotFitIsNeverShown) {
  using Damage = std::pair<const char*, std::function<void(v1::Tick&, v1::Section&)>>;
  const std::vector<Damage> damages{
      {"does not follow", [](auto& tick, auto&) { tick.set_tick(99); }},
      {"is destroyed, but", [](auto&, auto& section) { section.add_destroyed(9); }},
      {"departs, but", [](auto&, auto& section) { section.add_departed(9); }},
      {"changes, but", [](auto&, auto& section) { section.add_changed()->set_id(9); }},
      {"not free", [](auto&, auto& section) { section.add_entered()->set_id(9); }},
      {"out of range", [](auto&, auto& section) { section.add_entered()->set_id(~0ULL); }},
      {"cut short", [](auto&, auto& section) { section.set_packed("\x01"); }},
      {"unknown number 14", [](auto& tick, auto&) { tick.set_compact("\x78"); }},
      {"not an event", [](auto& tick, auto&) { tick.add_events()->set_type(77); }}};
  for (const auto& [cause, damage] : damages) {
    v1::Tick tick = source.delta();
    damage(tick, *tick.add_sections());
    EXPECT_EQ(deliver(tick), nullptr) << cause;
    expect_recovery(cause);
  }
}

TEST_F(WrongStream, AWrongSnapshotClosesTheClient) {
  v1::Tick tick = source.snapshot();
  tick.mutable_sections(0)->set_checksum(1);
  EXPECT_EQ(deliver(tick), nullptr);
  ASSERT_TRUE(session.close_reason());
  EXPECT_THAT(session.close_reason()->text, HasSubstr("checksum"));
}

TEST_F(WrongStream, AHugeFrameIsRefusedByItsLength) {
  transport->incoming = "\xff\xff\xff\xff\x7f";
  EXPECT_EQ(session.next(), nullptr);
  ASSERT_TRUE(session.close_reason());
  EXPECT_THAT(session.close_reason()->text, HasSubstr("over the limit"));
}

}  // namespace
}  // namespace tickwire::test
