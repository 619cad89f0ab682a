#include <deque>
#include <limits>

#include "world_model.hpp"

namespace tickwire::test {
namespace {

// Makes every kind of change, at random.
class Chaos {
 public:
  explicit Chaos(Room& room) : room_(room), registry_(room.registry()), random_(room.random()) {}

  void change() {
    if (++depth_ <= 3) any_change(pick());
    --depth_;
  }

 private:
  int up_to(int most) { return random_.integer(0, most); }
  float place() { return static_cast<float>(up_to(400) - 200) / 4; }
  Team team() { return static_cast<Team>(up_to(2)); }
  PlayerId player() { return static_cast<PlayerId>(1 + up_to(3)); }
  Key tag() {
    return std::array<Key, 4>{"red", Key("eats", up_to(1)), "plot", Key("plot", 2)}[up_to(3)];
  }
  Key relation() { return std::array<Key, 3>{"Likes", "ChildOf", "Plots"}[up_to(2)]; }

  Entity pick() {
    std::vector<Entity> all{registry_.global()};
    registry_.each([&](Entity entity) { all.push_back(entity); });
    return all[random_.integer<std::size_t>(0, all.size() - 1)];
  }

  Wide wide() {
    using Real = std::numeric_limits<double>;
    using Whole = std::numeric_limits<std::int64_t>;
    const std::array reals{0.0,           -0.0, random_.real(), Real::infinity(), Real::quiet_NaN(),
                           Real::lowest()};
    const std::array wholes{Whole::min(), Whole::max(), static_cast<std::int64_t>(random_())};
    return {reals[up_to(5)], wholes[up_to(2)], up_to(1) == 0, {place(), 1e-40F}};
  }

  void any_change(Entity e) {
    const bool is_global = e.id() == EntityId::global();
    const int kind = up_to(registry_.size() < 25 ? 29 : 24);
    if (kind <= 1 && !is_global) return e.destroy();
    if (kind == 2 && !is_global) e.set(Body{place(), place()});
    if (kind == 3) e.set(Health{up_to(3)}, wide());
    if (kind == 4) e.set(Bag{std::string(up_to(1), 'b'), std::vector<int>(up_to(1), 7), up_to(2)});
    if (kind == 5) e.set(Ammo{up_to(2)}, Secret{up_to(9)});
    if (kind == 6)
      e.set_named(std::array<Key, 3>{"hp", Key("slot", 1), "seed"}[up_to(2)], up_to(2));
    if (kind == 7 || kind == 8) {
      for_each_sample_component([&]<class T>(const T&, const Key& name, const char*) {
        if (e.alive() && up_to(2) == 0) e.remove<T>(name);
      });
    }
    if (kind == 9) e.add_tag(tag());
    if (kind == 10) e.remove_tag(tag());
    if (kind == 11) e.add_relation(relation(), pick());
    if (kind == 12) e.set_relation(relation(), pick());
    if (kind == 13) e.remove_relation(up_to(2) == 0 ? is_a : relation());
    if (kind == 14) e.set_link(pick(), up_to(2));
    if (kind == 15) change_links(e);
    if (kind == 16) adopt(e, pick());
    if (kind >= 17 && kind <= 21 && !is_global) change_who_sees(e, kind - 17);
    if (kind == 22 && e.owns<Bag>()) ++e.get<Bag>().weight;
    if (kind == 23) registry_[Key("uid", up_to(3))];
    if (kind == 24 && !is_global) e.instantiate(Health{1});
    if (kind >= 25) registry_.create(Body{place(), place()}, Health{up_to(9)});
  }

  void change_links(Entity e) {
    for (const Entity target : e.link_targets<int>()) {
      if (int* value = e.try_get_link<int>(target); value != nullptr && up_to(1) == 0) {
        ++*value;
      } else {
        e.remove_link<int>(target);
      }
    }
  }

  static void adopt(Entity child, Entity parent) {
    const bool makes_cycle = parent == child || parent.has_relation(is_a, child);
    if (!makes_cycle && child.id() != EntityId::global()) child.set_relation(is_a, parent);
  }

  void change_who_sees(Entity e, int kind) {
    if (kind == 0) e.set(up_to(1) == 0 ? visible_to(team()) : visible_to(team(), player()));
    if (kind == 1) e.set(up_to(1) == 0 ? owned_by(team()) : owned_by(player()));
    if (kind == 2) up_to(2) == 0 ? e.remove<Owner>() : e.remove<Audience>();
    const auto someone = room_.find(player());
    if (someone && kind == 3) someone->sees(team(), up_to(1) == 0);
    if (someone && kind == 4) someone->set_entity(e);
  }

  Room& room_;
  Registry& registry_;
  Random& random_;
  int depth_ = 0;
};

void set_up_chaos(Room& room, bool grid) {
  if (grid) room.use_grid(model_view_radius);
  room.registry().cascade("ChildOf");
  const auto chaos = std::make_shared<Chaos>(room);
  const auto sometimes = [chaos, &room](double chance) {
    if (room.random().chance(chance)) chaos->change();
  };
  room.registry().on_create([=](Entity) { sometimes(0.2); });
  room.registry().on_remove([=](Entity) { sometimes(0.2); });
  room.systems()
      .add("drift",
           [](Body& body, const Health& health) {
             body.x = std::fmod(body.x + static_cast<float>(health.amount) / 4, 60.0F);
           })
      .add("meddle",
           [=](Health& health) {
             sometimes(0.1);
             health.amount += health.amount == 3 ? 1 : 0;
           })
      .add("change", [=] {
        for (int i = 0; i < 6; ++i) sometimes(0.7);
      });
}

// Checks a client on each of its ticks against the model of that tick, and against what its hooks
// alone have said.
class Auditor {
 public:
  Auditor(TestClient& client, bool grid, std::function<const WorldModel&(std::uint64_t)> model_at)
      : client_(client), grid_(grid) {
    client.on_create([this](ConstEntity e) { EXPECT_TRUE(created_.insert(e).second); });
    client.on_remove([this](ConstEntity e) {
      EXPECT_EQ(created_.erase(e), 1U);
      EXPECT_EQ(thing_of(e).facts, last_[e].facts);
    });
    for_each_sample_component([&]<class T>(const T&, const Key& name, const char* label) {
      // Past the mirror's refusal of server-only components, so that a leak would be heard.
      detail::MirrorHooks& hooks = client;
      hooks.on_change<T>(name, [this, label](ConstEntity e, const T* before, const T* after) {
        hear(e, label, before ? text_of(*before) : "", after ? text_of(*after) : "");
      });
    });
    client.on_tag([this](ConstEntity e, const Key& tag, bool added) {
      hear(e, "tag " + tag.to_string(), added ? "" : "yes", added ? "yes" : "");
    });
    client.on_relation([this](ConstEntity e, const Key& tag, ConstEntity target, bool added) {
      hear(e, words("rel " + tag.to_string(), target.id().value()), added ? "" : "yes",
           added ? "yes" : "");
    });
    client.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
    client.on_tick([this, model_at = std::move(model_at)] {
      SCOPED_TRACE(testing::PrintToString(client_));
      last_ = things_of(client_.registry());
      check_against(model_at(client_.tick()));
      check_hooks();
      ++checked_;
    });
  }

  TestClient& client() const { return client_; }
  int checked() const { return checked_; }

 private:
  void hear(EntityId id, const std::string& label, const std::string& before,
            const std::string& after) {
    EXPECT_NE(before, after) << label << " of " << id.value();
    EXPECT_EQ(std::exchange(heard_[id][label], after), before) << label << " of " << id.value();
    if (after.empty()) heard_[id].erase(label);
    if (heard_[id].empty()) heard_.erase(id);
  }

  void check_hooks() {
    std::map<EntityId, ModelFacts> held;
    for (const auto& [id, thing] : last_) {
      ModelFacts facts = thing.facts;
      facts.erase("uid");
      for (const auto& [target, edges] : thing.edges) {
        for (const auto& [label, value] : edges) {
          if (label != "link") facts[words(label, target.value())] = value;
        }
      }
      if (!facts.empty()) held[id] = facts;
    }
    EXPECT_EQ(heard_, held);
    EXPECT_EQ(created_.size(), client_.registry().size());
  }

  void check_against(const WorldModel& model) {
    const Watcher* watcher = client_.player() ? &model.watchers.at(*client_.player()) : nullptr;
    for (const auto& entry : last_) EXPECT_TRUE(model.things.contains(entry.first));
    for (auto [id, thing] : model.things) {
      SCOPED_TRACE(id.value());
      if (!grid_) thing.at.reset();
      const bool must = watcher == nullptr || watcher->sees_within(thing, model_view_radius);
      const bool may = watcher == nullptr || watcher->sees_within(thing, 2.25 * model_view_radius);
      if (!last_.contains(id) || (id == EntityId::global() && !may)) {
        EXPECT_FALSE(must);
        continue;
      }
      EXPECT_TRUE(may);
      std::erase_if(thing.facts, [&](const auto& fact) {
        return fact.first == "Secret" || fact.first == "seed" ||
               fact.first.find("plot") != std::string::npos ||
               (fact.first == "Ammo" && watcher != nullptr && !watcher->owns(thing));
      });
      for (auto& edges : thing.edges) edges.second.erase("rel \"Plots\"");
      std::erase_if(thing.edges,
                    [&](const auto& to) { return to.second.empty() || !last_.contains(to.first); });
      EXPECT_EQ(last_[id].facts, thing.facts);
      EXPECT_EQ(last_[id].edges, thing.edges);
    }
  }

  TestClient& client_;
  bool grid_;
  std::map<EntityId, Thing> last_;
  std::set<EntityId> created_;
  std::map<EntityId, ModelFacts> heard_;
  int checked_ = 0;
};

class RandomChanges : public testing::TestWithParam<std::uint64_t> {};

TEST_P(RandomChanges, ReachEveryMirrorOnEveryTick) {
  const std::uint64_t seed = GetParam();
  const bool grid = seed % 2 == 0;
  Harness harness(sample_schema(), [&](Room& room) { set_up_chaos(room, grid); },
                  {.seed = seed, .limits = {.queued_bytes = 1500}});
  std::map<std::uint64_t, WorldModel> history;
  const auto model_at = [&](std::uint64_t tick) -> const WorldModel& {
    history.try_emplace(harness.room().tick(), harness.room());
    return history.at(tick);
  };

  Random random(seed);
  std::deque<Auditor> auditors;
  for (std::uint64_t tick = 0; tick < 120 && !HasFailure(); ++tick) {
    model_at(tick);
    if (const std::size_t count = auditors.size(); count < 5 && random.chance(0.15)) {
      const ClientOptions options{.name = count % 4 == 0 ? "" : "player",
                                  .encoding = count >= 3 ? Encoding::plain : Encoding::packed};
      const Network network{.latency = std::chrono::milliseconds(random.integer(0, 1) * 20),
                            .largest_piece = 40};
      auditors.emplace_back(harness.connect(options, network), grid, model_at);
    }
    for (Auditor& auditor : auditors) {
      Network& network = auditor.client().network();
      if (auditor.checked() > 0 && random.chance(0.01)) auditor.client().drop();
      if (random.chance(network.stalled ? 0.08 : 0.02)) network.stalled = !network.stalled;
    }
    harness.tick();
  }
  int checked = 0;
  for (const Auditor& auditor : auditors) checked += auditor.checked();
  EXPECT_GT(checked, 100);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomChanges, testing::Range<std::uint64_t>(1, 9));

}  // namespace
}  // namespace tickwire::test
