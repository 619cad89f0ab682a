#include "fuzzed_game.hpp"

#include "target.hpp"
#include "tickwire/history.hpp"
#include "tickwire/input.hpp"

namespace tickwire::fuzz {
namespace {

Schema sample_schema() {
  Schema schema{"sample"};
  schema.component<Body>("Body").precision(0.25).position(&Body::x, &Body::y).predicted();
  schema.component<Numbers>("Numbers").formerly("Figures");
  schema.component<Kit>("Kit");
  schema.component<int>("int").owner_only();
  schema.component<std::string>("Text").server_only();
  schema.command<Body>("Move");
  schema.command<Numbers>("Count");
  schema.command<Kit>("Pack");
  schema.command<std::string>("Say");
  schema.command<Stick>("Stick").each_tick();
  schema.event<Kit>("Packed");
  schema.join<Numbers>("Entry");
  schema.input<int>("Nudge");
  return schema;
}

void make_world(Registry& world) {
  world.global().set_named("round", 1);
  const Entity kind = world.create_with_uid("kind", filled_kit(), std::string("hidden"));
  const Entity base = world.create_with_uid(Key{"base", 1}, Body{1, 2}, Numbers{});
  base.add_tag("home").add_relation("Guards", kind).set_link(kind, Numbers{.tiny = -3}, "debt");
  kind.instantiate(Body{30, 4}, visible_to(Team{1}), owned_by(Team{1}), 7)
      .set_named("spare", Body{});
}

// It must not throw, whatever the world holds: a room that fails is a finding.
void churn(Room& room) {
  Registry& world = room.registry();
  const auto spark = world.find(Key("spark"));
  if (!spark) {
    world.create_with_uid("spark", Body{3, 3}).add_tag(5).add_relation("In", world.global());
  } else if (room.tick() % 3 == 0) {
    spark->destroy();
  } else {
    spark->remove_tag(5).set(Kit{.label = "lit"}, Body{90, 0});
  }
}

void set_up(Room& room) {
  room.use_grid(16).set_grace_period(3);
  const auto speed = static_cast<float>(room.setting("speed", 2, 0, 10));
  room.systems().add("drift", [speed](Body& body) { body.x += speed; });
  room.systems().add("churn", churn);
  steering(room.systems());
  const History<Body> past{room, std::chrono::milliseconds(50)};
  room.on_start([&room] { make_world(room.registry()); });
  room.on_join([](Player player, const Numbers& entry) {
    player.entity().set(Body{}, entry, 3);
    player.sees(Team{1}, entry.flag);
    player.set_viewpoints({player.entity().id(), entry.target});
    player.set_view_radius(20);
  });
  room.on_command([past](Player player, const Body& to) {
    past.seen_by(player).each([](Entity seen, const Body&) { seen.add_tag("seen"); });
    player.entity().set(to);
  });
  room.on_command([](Player player, const Numbers& numbers) {
    player.entity().set(numbers).add_relation("Aims", numbers.target);
  });
  room.on_command([&room](Player player, const Kit& kit) {
    player.entity().set(Kit{kit.weight, kit.label, kit.list, kit.maybe, kit.counts, kit.shape});
    room.send(kit, player.entity().id());
  });
  room.on_command([](Player player, const std::string& text) {
    if (text == "bye") return player.kick(text);
    player.entity().add_tag(text);
    player.reject(text);
  });
  room.on_input([&room](int round) { room.registry().global().set_named("round", round); });
}

std::size_t count_kits(const Kit* kit) {
  if (kit == nullptr) return 0;
  std::size_t count = 1;
  for (const Kit& inner : kit->inner) count += count_kits(&inner);
  return count;
}

}  // namespace

const Simulation& sample_game() {
  static const Simulation simulation{sample_schema(), set_up};
  return simulation;
}

void steering(Systems& systems) {
  systems.add("steer", [](const Input<Stick>& stick, Body& body, const Numbers&, Registry& world) {
    body.y += stick->x;
    if (stick.pressed(&Stick::drops)) world.create(body, owned_by(stick.player));
  });
}

Kit filled_kit() {
  const Numbers numbers{false, -128, UINT64_MAX, 0.1, Colour::blue, EntityId::global(), {1, -1}};
  return {2, "kit", {0.5F, -1}, numbers, {{"a", 1}, {"b", 2}}, Body{1, 1}, {Kit{.shape = "x"}}};
}

void read_through_hooks(Mirror& mirror) {
  mirror.on_create([](ConstEntity entity) { count_kits(entity.try_get<Kit>()); });
  mirror.on_remove([](ConstEntity entity) { count_kits(entity.try_get<Kit>()); });
  mirror.on_change<Kit>([](ConstEntity, const Kit* before, const Kit* after) {
    require(count_kits(before) + count_kits(after) != 0, "a change has neither value");
  });
  mirror.on_change<Numbers>([](ConstEntity, const Numbers* before, const Numbers* after) {
    require(before != nullptr || after != nullptr, "a change has neither value");
  });
  mirror.on_tag([](ConstEntity, const Key& tag, bool) { tag.to_string(); });
  mirror.on_relation([](ConstEntity, const Key& tag, ConstEntity, bool) { tag.to_string(); });
  mirror.on_event([](const Kit& kit) { count_kits(&kit); });
}

}  // namespace tickwire::fuzz
