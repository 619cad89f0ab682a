// Two rooms play one game with the same clients. In one of them the links come and go.
#include <deque>
#include <tickwire/replay.hpp>

#include "games/chaos.hpp"
#include "games/mirror_auditor.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

struct Poke {
  int number = 0;
};
struct Drift {
  float at = 0;
  std::vector<int> trail;
};
BOOST_DESCRIBE_STRUCT(Poke, (), (number))
BOOST_DESCRIBE_STRUCT(Drift, (), (at, trail))

constexpr std::size_t twin_ticks = 400;

// Chaos, with events of each kind and with commands. If `sampled`, it has a rate and far cells too.
Simulation noisy_chaos(bool grid, bool sampled) {
  Schema schema = sample_schema();
  schema.command<Poke>("Poke");
  const auto drift = schema.component<Drift>("Drift").precision(0.25);
  if (sampled) drift.rate(4);
  return {schema, [=](Room& room) {
            set_up_chaos(room, grid);
            if (sampled && grid) room.set_far_rate(model_view_radius / 8, 7);
            room.on_command([](Player player, const Poke& poke) {
              if (poke.number % 3 == 0) player.reject("not " + std::to_string(poke.number));
            });
            // Like the room's end, it comes between two ticks of a thinned client.
            room.systems().add("kick", [&room] {
              if (room.tick() == twin_ticks - 36) room.players().at(1).kick("enough");
            });
            room.systems().add("noise", [&room](Entity entity, const Body&) {
              Random& random = room.random();
              if (random.chance(0.03)) room.send(Bang{random.integer(0, 999)}, entity.id());
              if (random.chance(0.01)) room.send(Bang{-1}, visible_to(Team{1}));
              if (!entity.owns<Drift>()) return static_cast<void>(entity.set(Drift{}));
              entity.get<Drift>().at += 0.5F;
              if (random.chance(0.05)) entity.get<Drift>().trail.push_back(random.integer(0, 9));
            });
          }};
}

// All that one mirror has shown and said.
class Chronicle {
 public:
  struct Page {
    std::map<EntityId, ModelFacts> facts;
    std::uint64_t acked = 0;
    EntityId me;

    friend bool operator==(const Page&, const Page&) = default;
    friend void PrintTo(const Page& page, std::ostream* out) {
      *out << testing::PrintToString(page.facts) << page.acked << ' ' << page.me.value();
    }
  };

  template <class AnyMirror>
  explicit Chronicle(AnyMirror& mirror) {
    mirror.on_event([this, &mirror](const Bang& bang) {
      events.emplace_back(mirror.event_tick(), bang.loudness);
    });
    mirror.on_rejected(
        [this](std::uint64_t, std::string_view why) { rejections.emplace_back(why); });
    mirror.on_skip(
        [](std::uint64_t first, std::uint64_t) { ADD_FAILURE() << "skip at " << first; });
    mirror.on_remove([this](ConstEntity entity, Removal why) { leaving_[entity] = why; });
    mirror.on_tick([this, &mirror] {
      Page& page = pages[mirror.tick()];
      for (const auto& [id, thing] : things_of(mirror.registry())) {
        page.facts[id] = thing.facts;
        for (const auto& [target, edges] : thing.edges) {
          for (const auto& [label, value] : edges) {
            page.facts[id][label + std::to_string(target.value())] = value;
          }
        }
      }
      mirror.registry().each([&](ConstEntity entity, const Drift& drift) {
        page.facts[entity]["Drift"] =
            std::to_string(drift.at) + std::string(drift.trail.begin(), drift.trail.end());
      });
      page.me = mirror.entity() ? mirror.entity()->id() : EntityId();
      if constexpr (requires { mirror.acked(); }) page.acked = mirror.acked();
      removals[mirror.tick()] = std::exchange(leaving_, {});
      strides.insert(mirror.stride());
    });
  }

  std::map<std::uint64_t, Page> pages;
  std::map<std::uint64_t, std::map<EntityId, Removal>> removals;
  std::vector<std::pair<std::uint64_t, int>> events;
  std::vector<std::string> rejections;
  std::set<std::uint32_t> strides;

 private:
  std::map<EntityId, Removal> leaving_;
};

// An entity goes for the reason for which it last went from the twin.
void expect_same_removals(const Chronicle& thinned, const Chronicle& twin) {
  for (const auto& [tick, removals] : thinned.removals) {
    for (const auto& [id, why] : removals) {
      auto last = std::make_reverse_iterator(twin.removals.upper_bound(tick));
      while (last != twin.removals.rend() && !last->second.contains(id)) ++last;
      ASSERT_NE(last, twin.removals.rend());
      EXPECT_EQ(why, last->second.at(id)) << "entity " << id.value() << " at tick " << tick;
    }
  }
}

void expect_same_story(const Chronicle& thinned, const Chronicle& twin) {
  for (const auto& [tick, page] : thinned.pages) ASSERT_EQ(page, twin.pages.at(tick)) << tick;
  EXPECT_EQ(thinned.pages.rbegin()->first, twin.pages.rbegin()->first);
  EXPECT_EQ(thinned.events, twin.events);
  EXPECT_EQ(thinned.rejections, twin.rejections);
  expect_same_removals(thinned, twin);
}

struct Side {
  Side(const Simulation& game, const RoomOptions& options, const std::string& record)
      : harness(game, options) {
    for (std::size_t i = 0; i < 6; ++i) {
      const ClientOptions client{.name = i < 4 ? "player" : "",
                                 .encoding = i % 3 == 2 ? Encoding::plain : Encoding::packed,
                                 .record = i == 0 ? record : ""};
      clients.push_back(&harness.connect(client, {.buffered = i % 2 == 0}));
      clients.back()->on_desync([](std::string_view what) { ADD_FAILURE() << what; });
      chronicles.emplace_back(*clients.back());
    }
  }

  std::deque<Chronicle> chronicles;
  Harness harness;
  std::vector<TestClient*> clients;
};

class Twins : public testing::TestWithParam<std::uint64_t> {};

TEST_P(Twins, ShowTheSameTicksAndGetTheSameEvents) {
  const std::uint64_t seed = GetParam();
  const bool grid = seed % 4 != 0;
  const bool sampled = seed % 2 == 1;
  const ScratchFolder folder;
  const Simulation game = noisy_chaos(grid, sampled);
  RoomOptions options{.tick_rate = 20, .seed = seed, .last_tick = twin_ticks - seed % 7};
  Side full(game, options, "");
  options.limits.lag = 100ms;
  options.record = folder / "room";
  std::map<std::uint64_t, WorldModel> history;
  std::deque<Auditor> auditors;
  Side thin(game, options, folder / "client");
  const auto model_at = [&](std::uint64_t tick) -> const WorldModel& {
    history.try_emplace(thin.harness.room().tick(), thin.harness.room());
    return history.at(tick);
  };
  // The model has no old values, so with far cells the twins are left to check each other.
  for (TestClient* client : thin.clients) {
    if (!sampled) auditors.emplace_back(*client, grid, model_at);
  }

  Random random(seed);
  for (std::size_t tick = 0; tick < twin_ticks && !HasFailure(); ++tick) {
    model_at(thin.harness.room().tick());
    for (std::size_t i = 0; i < thin.clients.size() && tick > 30; ++i) {
      const std::size_t usual = full.clients[i]->received().size() * 20 / tick;
      Network& network = thin.clients[i]->network();
      if (random.chance(0.02)) {
        const double share = std::array{0.0, 0.9, 0.6, 0.45}.at(random.integer<std::size_t>(0, 3));
        network.bytes_per_second = static_cast<std::size_t>(share * static_cast<double>(usual));
      }
      if (random.chance(network.stalled ? 0.05 : 0.004)) network.stalled = !network.stalled;
      if (!random.chance(0.1) || tick + 20 > twin_ticks) continue;
      const Poke poke{random.integer(0, 99)};
      for (Side* side : {&full, &thin}) side->clients[i]->send(poke);
    }
    full.harness.tick();
    thin.harness.tick();
    if (sampled && tick % 7 == 3 && tick + 40 < twin_ticks) {
      for (TestClient* client : full.clients) ASSERT_THAT(*client, InSync());
    }
  }
  for (TestClient* client : thin.clients) client->network() = {};
  thin.harness.settle();
  full.harness.settle();

  std::set<std::uint32_t> strides;
  for (std::size_t i = 0; i < thin.clients.size(); ++i) {
    SCOPED_TRACE("client " + std::to_string(i));
    EXPECT_EQ(full.chronicles[i].strides, std::set{1U});
    expect_same_story(thin.chronicles[i], full.chronicles[i]);
    strides.insert(thin.chronicles[i].strides.begin(), thin.chronicles[i].strides.end());
  }
  EXPECT_THAT(strides, testing::IsSupersetOf({1, 2, 4, 8, 16}));
  EXPECT_GT(full.chronicles[4].events.size(), 50);
  EXPECT_TRUE(verify(game, folder / "room"));

  Replay replay(game.schema, folder / "client");
  Chronicle replayed(replay);
  while (replay.step()) {
  }
  for (auto& [tick, page] : replayed.pages) page.acked = thin.chronicles[0].pages.at(tick).acked;
  EXPECT_EQ(replayed.pages.size(), thin.chronicles[0].pages.size());
  expect_same_story(replayed, thin.chronicles[0]);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Twins, testing::Range<std::uint64_t>(1, 5));

}  // namespace
}  // namespace tickwire::test
