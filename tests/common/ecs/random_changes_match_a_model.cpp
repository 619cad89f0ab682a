// Makes the same random changes to a registry and to a naive model: between ticks, inside systems
// and inside hooks.

#include <random>

#include "ecs_fixture.hpp"
#include "naive_model.hpp"
#include "support/registry_cases.hpp"

namespace tickwire::test {
namespace {

struct Mix {
  unsigned seed;
  int population;
  int ticks;
  bool inheritance;
};

class RandomWorld {
 public:
  /// A watched world is also tracked, queried, heard by idle hooks and reloaded from images.
  RandomWorld(const Mix& mix, bool watched) : mix_(mix), watched_(watched), random_(mix.seed) {
    set_up();
    add_systems();
    for (int i = 0; i < mix.population; ++i) create();
  }

  void tick(int number) {
    for (int i = roll(2) * roll(mix_.population / 3 + 20); i > 0; --i) change();
    if (roll(8) == 0) systems_.enable("move", roll(3) > 0);
    systems_.run(registry_);
    Access::check_invariants(registry_);
    if (!watched_) return;
    compare();
    if (number % 5 != 2) return;
    save_and_load_image(registry_);
    set_up();
  }

  /// Every visit and removal, in order.
  std::vector<EntityId> history;

 private:
  // Kinds of component: Body, Speed, Health, and the int named "n".
  static constexpr int kinds = 4;

  static Key relation(int kind) { return kind == NaiveModel::inherits ? is_a : Key(kind); }
  int roll(int sides) { return static_cast<int>(random_() % static_cast<unsigned>(sides)); }

  void set_up() {
    registry_.cascade(relation(NaiveModel::cascades));
    registry_.on_create([this](Entity e) {
      born(e);
      sometimes_change(6);
    });
    registry_.on_tag([this](Entity, const Key&, bool) { sometimes_change(3); });
    registry_.on_remove([this](Entity e) {
      history.push_back(e);
      if (roll(3) == 0) create();
    });
    if (!watched_) return;
    registry_.on_change<Speed>(
        [](Entity e, const Speed*, const Speed*) { EXPECT_TRUE(e.alive()); });
    registry_.on_change<int>("n", [](Entity, const int*, const int*) {});
    registry_.on_relation([](Entity, const Key&, Entity, bool) {});
    Access::track(registry_);
  }

  void born(EntityId id) {
    model_.alive.insert(id);
    for (const auto& [kind, value] : std::exchange(newborn_, {})) model_.values[{id, kind}] = value;
    ids_.push_back(id);
  }

  void create() {
    const int value = roll(1000);
    const int shape = roll(8);
    newborn_ = {{0, value}};
    if (shape > 1) newborn_[1] = value + 1;
    if (shape % 2 == 0) newborn_[2] = value + 2;
    if (shape == 0) registry_.create(Body{value}, Health{value + 2});
    if (shape == 1) registry_.create(Body{value});
    if (shape > 1 && shape % 2 == 0)
      registry_.create(Body{value}, Speed{value + 1}, Health{value + 2});
    if (shape > 1 && shape % 2 == 1) registry_.create(Speed{value + 1}, Body{value});
  }

  Entity pick() {
    while (!ids_.empty()) {
      EntityId& id = ids_[roll(static_cast<int>(ids_.size()))];
      if (model_.alive.contains(id)) return registry_.get(id);
      id = ids_.back();
      ids_.pop_back();
    }
    return {};
  }

  void sometimes_change(int odds) {
    if (!destroying_ && roll(odds) == 0) change();
  }

  void change() {
    const Entity e = pick();
    const Entity other = pick();
    const int action = roll(16);
    if (!e.alive() || action == 0) return create();
    if (action < 3) {
      // The model destroys in one step, so hooks meanwhile only create.
      model_.destroy(e);
      destroying_ = true;
      e.destroy();
      destroying_ = false;
    } else if (action < 11) {
      change_component(e, roll(kinds), action < 8);
    } else if (action < 13) {
      const int tag = roll(2);
      const bool add = model_.tags.erase({e, tag}) == 0;
      if (add) model_.tags.emplace(e, tag);
      add ? e.add_tag(tag) : e.remove_tag(tag);
    } else if (action == 13) {
      e.set_link(other, model_.links[{e, other}] = roll(1000));
    } else {
      change_relation(e, mix_.inheritance ? roll(3) : 1 + roll(2), other);
    }
  }

  void change_component(Entity e, int kind, bool set) {
    if (!set) {
      model_.values.erase({e, kind});
      if (kind == 0) e.remove<Body>();
      if (kind == 1) e.remove<Speed>();
      if (kind == 2) e.remove<Health>();
      if (kind == 3) e.remove<int>("n");
      return;
    }
    const int value = model_.values[{e, kind}] = roll(1000);
    if (kind == 0) e.set(Body{value});
    if (kind == 1) e.owns<Speed>() ? void(e.get<Speed>().x = value) : void(e.set(Speed{value}));
    if (kind == 2) e.set(Health{value});
    if (kind == 3) e.set_named("n", value);
  }

  void change_relation(Entity e, int kind, Entity target) {
    if (kind == NaiveModel::inherits &&
        model_.in_chain(target, [&](EntityId id) { return id == e; })) {
      EXPECT_THROW(e.set_relation(is_a, target), Error);
      return;
    }
    const bool replace = kind == NaiveModel::inherits || roll(2) == 0;
    if (replace) {
      for (const EntityId old : model_.targets(e, kind)) model_.relations.erase({e, kind, old});
    }
    model_.relations.emplace(e, kind, target);
    replace ? e.set_relation(relation(kind), target) : e.add_relation(relation(kind), target);
  }

  /// Adds a system between two that check whom it visited: all that matched throughout, once, and
  /// only those that matched at the start.
  template <class Matches, class Fn, class... Filter>
  void add_checked(const std::string& name, Matches matches, Fn fn, const Filter&... filter) {
    systems_.add("before " + name, [=, this] {
      due_.clear();
      for (const EntityId id : model_.alive) {
        if (matches(id)) due_.insert(id);
      }
      matches_ = matches;
      quiet_ = roll(2) == 0;
    });
    systems_.add(name, fn, filter...);
    systems_.add("after " + name, [=, this] {
      if (quiet_ && systems_.enabled(name)) {
        EXPECT_THAT(due_, IsEmpty()) << name;
      }
    });
  }

  void visited(Entity e) {
    history.push_back(e);
    EXPECT_TRUE(model_.alive.contains(e) && matches_(e)) << e;
    EXPECT_EQ(due_.erase(e), 1U) << e;
  }

  void meddle() {
    if (!quiet_) sometimes_change(mix_.population / 10);
  }

  void add_systems() {
    const auto owns = [this](EntityId id, int kind) { return model_.values.contains({id, kind}); };
    add_checked(
        "move", [=, this](EntityId id) { return owns(id, 0) && model_.value(id, 1); },
        [this](Entity e, Body& body, const Speed& speed) {
          visited(e);
          EXPECT_EQ(speed.x, model_.value(e, 1));
          EXPECT_EQ(body.x, model_.value(e, 0));
          body.x = model_.values[{e, 0}] = (body.x + speed.x) % 1000;
          meddle();
        });
    add_checked(
        "heal", [=, this](EntityId id) { return owns(id, 2) && model_.value(id, 0); },
        [this](Entity e, const Body& body, Health& health, const Speed* speed) {
          visited(e);
          EXPECT_EQ(speed ? std::optional(speed->x) : std::nullopt, model_.value(e, 1));
          health.amount = model_.values[{e, 2}] = body.x;
          meddle();
        });
    add_checked(
        "count", [=, this](EntityId id) { return owns(id, 3) && !model_.has_tag(id, 0); },
        [=, this](Entity e, Named<"n", int> n, Speed* speed) {
          visited(e);
          model_.values[{e, 3}] = ++*n;
          EXPECT_EQ(speed != nullptr, owns(e, 1));
          if (speed != nullptr) speed->x = model_.values[{e, 1}] = *n;
          meddle();
        },
        none_of(has_tag(0)));
  }

  static int value_at(const void* component) { return *static_cast<const int*>(component); }

  /// Brings `shadow_` up to date from the marks alone.
  void follow_marks() {
    for (const detail::PoolChanges& change : Access::take_changes(registry_).pools) {
      const detail::Pool& pool = *change.pool;
      const int kind = pool.type() == detail::stored_type<Body>()    ? 0
                       : pool.type() == detail::stored_type<Speed>() ? 1
                       : pool.name().empty()                         ? 2
                                                                     : 3;
      for (const EntityId id : change.removed) shadow_.erase({id, kind});
      for (const std::uint32_t index : change.all_written ? pool.entities() : change.written) {
        shadow_[{Access::id_at(registry_, index), kind}] = value_at(pool.find(index));
      }
    }
  }

  void compare() {
    follow_marks();
    EXPECT_TRUE(shadow_ == model_.values);
    NaiveModel seen;
    std::as_const(registry_).each([&](ConstEntity e, const int*) {
      seen.alive.insert(e);
      if (e.owns<Body>()) seen.values[{e, 0}] = e.get<Body>().x;
      if (e.owns<Speed>()) seen.values[{e, 1}] = e.get<Speed>().x;
      if (e.owns<Health>()) seen.values[{e, 2}] = e.get<Health>().amount;
      if (e.owns<int>("n")) seen.values[{e, 3}] = e.get<int>("n");
      for (const Key& tag : e.tags()) seen.tags.emplace(e, tag.number());
      for (const auto& [tag, target] : e.relations()) {
        seen.relations.emplace(e, tag == is_a ? 0 : tag.number(), target);
      }
      for (const detail::LinkView& link : Access::links(registry_, e)) {
        seen.links[{e, link.target}] = value_at(link.value);
      }
    });
    EXPECT_EQ(seen.alive, model_.alive);
    EXPECT_TRUE(seen.values == model_.values && seen.tags == model_.tags);
    EXPECT_TRUE(seen.relations == model_.relations && seen.links == model_.links);

    std::set<EntityId> expected;
    for (const EntityId id : model_.alive) {
      const bool related = model_.in_chain(id, [&](EntityId each) {
        return std::ranges::any_of(model_.targets(each, 2), [&](EntityId target) {
          return model_.value(target, 2).has_value();
        });
      });
      if ((related || model_.has_tag(id, 1)) && !model_.value(id, 3)) expected.insert(id);
    }
    const Query query = any_of(related_to(2, has<Health>()), has_tag(1)).none_of(has<int>("n"));
    const std::vector<Entity> matches = registry_.query(query).entities();
    EXPECT_EQ(std::set<EntityId>(matches.begin(), matches.end()), expected);
  }

  Mix mix_;
  bool watched_;
  std::mt19937 random_;
  Registry registry_;
  Systems systems_;
  NaiveModel model_;
  NaiveModel::Values shadow_;
  std::vector<EntityId> ids_;
  std::map<int, int> newborn_;
  std::set<EntityId> due_;
  std::function<bool(EntityId)> matches_;
  bool quiet_ = false;
  bool destroying_ = false;
};

void play_random_world(const Mix& mix) {
  RandomWorld watched(mix, true);
  RandomWorld alone(mix, false);
  for (int tick = 0; tick < mix.ticks; ++tick) {
    SCOPED_TRACE("seed " + std::to_string(mix.seed) + ", tick " + std::to_string(tick));
    watched.tick(tick);
    alone.tick(tick);
    ASSERT_TRUE(watched.history == alone.history) << "watching or saving changed the order";
    ASSERT_FALSE(testing::Test::HasFailure());
  }
  EXPECT_GT(watched.history.size(), static_cast<std::size_t>(mix.population));
}

TEST(RandomChanges, MatchTheModelInSmallWorlds) {
  for (unsigned seed = 0; seed < 12; ++seed) play_random_world({seed, 30, 30, seed % 2 == 0});
}

TEST(RandomChanges, MatchTheModelInWorldsLargeEnoughToSort) {
  for (unsigned seed = 0; seed < 2; ++seed) play_random_world({seed, 700, 14, seed % 2 == 0});
}

}  // namespace
}  // namespace tickwire::test
