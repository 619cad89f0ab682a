#include <deque>
#include <filesystem>

#include "games/chaos.hpp"
#include "games/read_auditor.hpp"
#include "support/lossy_network.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

// Chaos, in rounds, with players who look around and are sometimes kicked.
void set_up_rounds(Room& room, std::uint64_t seed) {
  set_up_chaos(room, seed % 3 != 0);
  if (seed % 2 == 0) room.visibility_follows("ChildOf").visibility_follows("Plots");
  Registry& world = room.registry();
  room.on_start([&] {
    // A hook may destroy an entity as it is made.
    const Entity prefab = world.create(Health{2}, visible_to(Team{0}));
    if (prefab.alive())
      prefab.set_named("hp", 7).instantiate(Body{5, 5}, owned_by(Team{1}), Ammo{3});
  });
  room.on_save([&] { world.global().set_named("saved at", static_cast<int>(room.tick())); });
  room.on_join([](Player player) {
    if (player.entity().alive()) player.entity().set(Body{0, 0});
  });
  room.systems().add("direct", [&] {
    Random& random = room.random();
    if (random.chance(0.02)) room.reset_world();
    const std::vector<Entity> bodies = world.query(all_of<Body>()).entities();
    for (const Player player : room.players()) {
      if (random.chance(0.003)) player.kick("bad luck");
      if (random.chance(0.05)) player.set_view_radius(random.real(0, 40));
      if (bodies.empty() || !random.chance(0.05)) continue;
      player.set_viewpoints(
          {player.entity().id(), bodies[random.integer<std::size_t>(0, bodies.size() - 1)]});
    }
  });
}

class EverythingTogether : public testing::TestWithParam<std::uint64_t> {
 protected:
  void connect() {
    const std::size_t count = clients.size();
    const ClientOptions options{.name = count % 4 == 0 ? "" : "player",
                                .encoding = count % 3 == 2 ? Encoding::plain : Encoding::packed};
    const Network plain{.largest_piece = 60};
    TestClient& client =
        harness.connect(options, count % 5 % 2 == 1 ? with_packet_faults(plain, faults) : plain);
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    clients.push_back(&client);
    auditors.emplace_back(client, client.registry());
  }

  void make_trouble() {
    for (TestClient* client : clients) {
      Network& network = client->network();
      if (client->state() == ClientState::connected && random.chance(0.02)) client->drop();
      if (random.chance(network.stalled ? 0.1 : 0.02)) network.stalled = !network.stalled;
    }
    if (!random.chance(0.02)) return;
    if (random.chance(0.5)) harness.crash();
    harness.restart();
    room_auditor.emplace(harness.room().registry(), harness.room().registry());
    ++restarts;
  }

  void check() {
    room_auditor->check();
    for (const ReadAuditor& auditor : auditors) auditor.check();
    for (const TestClient* client : clients) {
      if (client->state() != ClientState::connected || client->tick() != harness.room().tick()) {
        continue;
      }
      EXPECT_THAT(*client, InSync());
      ++checked;
    }
  }

  ScratchFolder folder;
  Random random{GetParam()};
  Random faults{GetParam()};
  const Simulation game{sample_schema(),
                        [seed = GetParam()](Room& room) { set_up_rounds(room, seed); }};
  std::deque<ReadAuditor> auditors;
  std::optional<ReadAuditor> room_auditor;
  Harness harness{game,
                  {.seed = GetParam(),
                   .record = folder / "match.rec",
                   .save = folder / "world",
                   .save_interval = std::chrono::milliseconds(300),
                   .limits = {.queued_bytes = 1500}}};
  std::vector<TestClient*> clients;
  int checked = 0;
  int restarts = 0;
};

TEST_P(EverythingTogether, EveryMirrorEqualsTheRoomAndEveryRecordingVerifies) {
  room_auditor.emplace(harness.room().registry(), harness.room().registry());
  for (int tick = 0; tick < 200 && !HasFailure(); ++tick) {
    const auto closed = std::ranges::count(clients, ClientState::closed, &TestClient::state);
    if (std::ssize(clients) - closed < 5 && random.chance(0.3)) connect();
    make_trouble();
    harness.tick();
    check();
  }
  EXPECT_GT(checked, 300);
  harness.stop();

  int recordings = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    if (file.path().extension() != ".rec") continue;
    const Verification verification = verify(game, file.path());
    EXPECT_TRUE(verification) << file.path() << '\n' << verification;
    ++recordings;
  }
  EXPECT_EQ(recordings, restarts + 1);
}

INSTANTIATE_TEST_SUITE_P(Seeds, EverythingTogether, testing::Range<std::uint64_t>(1, 10));

}  // namespace
}  // namespace tickwire::test
