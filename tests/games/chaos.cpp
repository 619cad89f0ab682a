#include "chaos.hpp"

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

}  // namespace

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

}  // namespace tickwire::test
