#include <algorithm>
#include <atomic>
#include <csignal>
#include <list>

#include "games/witness.hpp"
#include "nats_server.hpp"
#include "net/quic/quic.hpp"
#include "support/raw_client.hpp"
#include "support/running_server.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

struct Onlooker {
  Onlooker(const std::string& address, const ClientOptions& options)
      : client(quarry::simulation().schema, address, options), witness(client) {
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
  }

  Client client;
  Witness witness;
};

// The stock server has no code for a quarry, and relays it all the same.
class RelayedQuarry : public testing::Test {
 protected:
  void start_origin(RoomOptions room = {}, const quarry::Rules& rules = {}) {
    Simulation game = quarry::simulation(rules);
    game.set_up = [this, set_up = game.set_up](Room& each) {
      set_up(each);
      each.systems().add("whistle", [this, &each] {
        if (whistle_) each.finish("the whistle blew");
      });
    };
    room.tick_rate = 40;
    room.publish = nats_.url();
    origin_.emplace(std::move(game), ServerOptions{.room = std::move(room)});
  }
  std::string origin() { return (*origin_)->address(); }

  Onlooker& watch(const std::string& address, const ClientOptions& options = {}) {
    return onlookers_.emplace_back(address, options);
  }

  void poll_until(const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{2};
    while (!done()) {
      if (std::chrono::steady_clock::now() > deadline) throw Error("the spectators are stuck");
      for (Onlooker& each : onlookers_) each.client.wait(std::chrono::milliseconds{1});
    }
  }
  void all_go_on(std::uint64_t ticks) {
    std::uint64_t newest = 0;
    for (const Onlooker& each : onlookers_) newest = std::max(newest, each.client.tick());
    poll_until([&] {
      return std::ranges::all_of(onlookers_, [&](const Onlooker& each) {
        if (const auto& reason = each.client.close_reason()) throw Error(reason->text);
        return each.client.tick() >= newest + ticks;
      });
    });
  }
  void all_end(CloseCode code, const std::string& reason) {
    for (const Onlooker& each : onlookers_) {
      poll_until([&] { return each.client.state() == ClientState::closed; });
      EXPECT_EQ(each.client.close_reason()->code, code);
      EXPECT_THAT(each.client.close_reason()->text, HasSubstr(reason));
    }
  }

  NatsServer nats_;
  std::atomic<bool> whistle_ = false;
  std::optional<RunningServer> origin_;
  std::list<Onlooker> onlookers_;
};

TEST_F(RelayedQuarry, ASlowSpectatorIsThinnedAndLosesNoEvent) {
  start_origin({.checksum_interval = 1});
  const Listening relay({"relay", nats_.url(), "--max-lag", "0.05"});
  const Onlooker& direct = watch(origin());
  all_go_on(1);
  Onlooker slow(relay.address, {});
  // It takes its ticks only twice a second.
  for (int rounds = 0; rounds < 3;) {
    all_go_on(20);
    ASSERT_TRUE(slow.client.poll());
    rounds += slow.client.stride() > 1 ? 1 : 0;
  }
  whistle_ = true;
  all_end(CloseCode::finished, "the whistle blew");
  poll_until([&] { return !slow.client.poll(); });

  const auto& seen = slow.witness.ticks;
  auto truth = std::ranges::find(direct.witness.ticks, seen.front().tick, &Witness::Seen::tick);
  for (const Witness::Seen& tick : seen) {
    std::vector<int> events;
    for (; truth != direct.witness.ticks.end() && truth->tick <= tick.tick; ++truth) {
      events.insert(events.end(), truth->events.begin(), truth->events.end());
    }
    ASSERT_EQ(tick, (Witness::Seen{tick.tick, std::prev(truth)->facts, events}));
  }
  EXPECT_EQ(seen.back().tick, direct.client.tick());
}

TEST_F(RelayedQuarry, ThroughARestartOfNatsAndOfARelay) {
  start_origin({.wait_for = 2, .checksum_interval = 1});
  const bool quic = detail::quic_is_built();
  const Listening steady({"relay", nats_.url(), quic ? "--quic" : "--allow-spectators"});
  std::optional<Listening> shaky(std::in_place, std::vector<std::string>{"relay", nats_.url()});
  const Onlooker& direct = watch(origin());
  for (const Encoding encoding : {Encoding::packed, Encoding::plain}) {
    watch((quic && encoding == Encoding::packed ? "udp://" : "") + steady.address,
          {.encoding = encoding});
    watch(shaky->address, {.encoding = encoding});
  }
  poll_until([&] {
    return std::ranges::none_of(onlookers_, [](auto& each) { return each.witness.ticks.empty(); });
  });
  Client ann(quarry::simulation().schema, origin(), {.name = "ann", .join = quarry::Crew{1}});
  ann.send(quarry::Dig{7});
  poll_until([&] { return ann.poll() && ann.acked() == 1; });
  all_go_on(15);
  const auto unbroken = static_cast<std::ptrdiff_t>(direct.client.tick() / 2);

  nats_.kill();
  ASSERT_TRUE(origin_->logs("rooms go on unpublished"));
  const std::uint64_t lost_at = direct.client.tick();
  poll_until([&] { return direct.client.tick() > lost_at + 10; });
  nats_.start();
  all_go_on(15);

  const std::string address = shaky->address;
  shaky.reset();
  shaky.emplace(std::vector<std::string>{"relay", nats_.url()}, address);
  all_go_on(15);

  whistle_ = true;
  all_end(CloseCode::finished, "the whistle blew");
  const auto& truth = direct.witness.ticks;
  ASSERT_EQ(truth.back().tick + 1, truth.size());
  EXPECT_THAT(truth,
              testing::Contains(testing::Field(&Witness::Seen::events, testing::Contains(7))));
  for (const Onlooker& each : onlookers_) {
    if (&each == &direct) continue;
    const auto& seen = each.witness.ticks;
    EXPECT_TRUE(std::equal(truth.begin(), truth.begin() + unbroken, seen.begin()));
    EXPECT_LT(seen.size(), truth.size());
    EXPECT_EQ(seen.back(), truth.back());
    for (std::size_t i = 1; i < seen.size(); ++i) {
      ASSERT_GE(seen[i].tick, seen[i - 1].tick);
      // A tick that is sent again after a reconnection does not repeat its events.
      if (seen[i].tick == seen[i - 1].tick) continue;
      ASSERT_EQ(seen[i], truth.at(seen[i].tick));
    }
  }
}

TEST_F(RelayedQuarry, ARelayAndAHeldRoomStartBeforeNatsAndOutlastItsStore) {
  nats_.kill();
  const Listening relay({"relay", nats_.url()});
  start_origin({.wait_for = 1});
  ASSERT_TRUE(origin_->logs("cannot connect"));
  relay.process.wait_for_log("cannot connect");
  const Onlooker& early = watch(relay.address);
  nats_.start();
  poll_until([&] { return early.client.state() != ClientState::connecting; });
  ASSERT_EQ(early.witness.ticks.size(), 1);
  EXPECT_EQ(early.client.tick(), 0);

  const Onlooker& direct = watch(origin());
  all_go_on(10);
  nats_.kill();
  nats_.lose_store();
  // The end, too, waits for NATS to come back.
  whistle_ = true;
  poll_until([&] { return direct.client.state() == ClientState::closed; });
  nats_.start();
  all_end(CloseCode::finished, "the whistle blew");
  EXPECT_EQ(early.witness.ticks.back(), direct.witness.ticks.back());

  const Listening late({"relay", nats_.url()});
  const Onlooker& latecomer = watch(late.address);
  all_end(CloseCode::finished, "the whistle blew");
  EXPECT_THAT(latecomer.witness.ticks, testing::ElementsAre(direct.witness.ticks.back()));
}

TEST_F(RelayedQuarry, AFailureIsPassedOnWithItsReason) {
  start_origin({.wait_for = 1}, {.fails_at = 5});
  const Listening relay({"relay", nats_.url()});
  const Onlooker& relayed = watch(relay.address);
  poll_until([&] { return relayed.client.state() != ClientState::connecting; });
  const Onlooker& direct = watch(origin());
  all_end(CloseCode::failed, "the roof fell in");
  EXPECT_EQ(relayed.witness.ticks, direct.witness.ticks);
}

TEST_F(RelayedQuarry, NoTickIsShownBeforeItsDelayAndNoneIsLost) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point before = Clock::now();
  start_origin({.last_tick = 20, .wait_for = 1});
  const Listening relay({"relay", nats_.url(), "--delay", "0.75"});
  const Onlooker& delayed = watch(relay.address);
  poll_until([&] { return delayed.client.state() != ClientState::connecting; });
  EXPECT_GE(Clock::now() - before, std::chrono::milliseconds{750});

  const Clock::time_point released = Clock::now();
  const Onlooker& direct = watch(origin());
  poll_until([&] { return delayed.client.tick() > 0; });
  EXPECT_GE(Clock::now() - released, std::chrono::milliseconds{750});
  all_end(CloseCode::finished, "its last tick");
  EXPECT_EQ(delayed.witness.ticks, direct.witness.ticks);
}

TEST_F(RelayedQuarry, PlayersOtherRoomsAndOtherGamesAreRefused) {
  start_origin();
  Listening relay({"relay", nats_.url()});
  const auto refusal = [](Client&& client) {
    while (client.wait(std::chrono::seconds{1}) && client.state() == ClientState::connecting) {
    }
    return client.close_reason().value_or(CloseReason{}).text;
  };
  const Schema schema = quarry::simulation().schema;
  EXPECT_THAT(refusal({schema, relay.address, {.name = "ann"}}), HasSubstr("only spectators"));
  EXPECT_THAT(refusal({schema, relay.address + "/pit"}), HasSubstr("no room \"pit\""));
  EXPECT_THAT(refusal({Schema{"pond"}, relay.address}), HasSubstr("relays \"quarry\""));
  RawClient debugger(relay.address);
  v1::ClientMessage hello;
  hello.mutable_hello()->set_version(1);
  hello.mutable_hello()->set_see_as(1);
  debugger.send(hello);
  EXPECT_THAT(debugger.read_to_end().reason(), HasSubstr("not told what each player sees"));

  Client& client = watch(relay.address).client;
  std::string rejection;
  client.on_rejected([&](std::uint64_t, std::string_view why) { rejection = why; });
  client.send(quarry::Dig{1});
  poll_until([&] { return client.acked() == 1; });
  EXPECT_THAT(rejection, HasSubstr("no commands"));

  relay.process.signal(SIGTERM);
  all_end(CloseCode::stopped, "the relay was stopped");
  EXPECT_EQ(relay.process.wait().status, 0);
}

TEST(RelayedRooms, EachRelayServesTheRoomThatItNames) {
  const NatsServer nats;
  const std::string odd = "final.*";
  const Listening first({"run", "archery", "--publish", nats.url(), "--wait-for", "9"});
  const Listening second(
      {"run", "orbits", "--room", odd, "--publish", nats.url(), "--wait-for", "9"});
  EXPECT_EQ(printed_state(Listening({"relay", nats.url()}).address), printed_state(first.address));
  EXPECT_EQ(printed_state(Listening({"relay", nats.url(), "--room", odd}).address),
            printed_state(second.address));
}

// Returns once the client has shown a further tick, or has closed.
void see_a_tick(Client& client) {
  const std::uint64_t before = client.tick();
  while (client.tick() == before && client.wait(std::chrono::seconds{1})) {
  }
}

TEST(RelayedRestarts, SpectatorsFollowAServerThatCrashesAndOneThatSaves) {
  const ScratchFolder folder;
  const NatsServer nats;
  const Listening relay({"relay", nats.url()});
  const auto origin = [&](const char* ticks) {
    return Listening({"run", "orbits", "--publish", nats.url(), "--save", folder / "save",
                      "--record", folder / ticks, "--ticks", ticks});
  };
  Client client(Schema{"orbits"}, relay.address);
  int rollbacks = 0;
  client.on_rollback([&](const Rollback&) { ++rollbacks; });
  {
    const Listening crashing = origin("100000");
    see_a_tick(client);
  }
  Listening saving = origin("200000");
  while (rollbacks == 0 && client.wait(std::chrono::seconds{1})) {
  }
  see_a_tick(client);
  saving.process.signal(SIGTERM);
  EXPECT_EQ(saving.process.wait().status, 0);

  // It resumes past its last tick, and so ends at once.
  Listening resumed = origin("1");
  while (client.wait(std::chrono::seconds{1})) {
  }
  EXPECT_EQ(client.close_reason()->code, CloseCode::finished) << client.close_reason()->text;
  EXPECT_EQ(rollbacks, 1);
  EXPECT_EQ(resumed.process.wait().status, 0);
  EXPECT_EQ(printed_state(relay.address), printed_state(folder / "200000"));
}

}  // namespace
}  // namespace tickwire::test
