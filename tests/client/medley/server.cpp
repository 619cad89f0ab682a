// A server whose world has every type of field and every kind of part, and changes at random.
// Players get back each command as an event.
#include <bit>
#include <cmath>
#include <limits>

#include <tickwire/server.hpp>

#include "medley.hpp"

namespace medley {

using tickwire::Entity;
using tickwire::Key;
using tickwire::Random;

// While it is set, only what a command may hold is drawn.
bool tame = false;

template <class T, std::size_t Size>
T pick(Random& random, const std::array<T, Size>& choices) {
  return choices.at(random() % Size);
}

template <class T>
T draw(Random& random, int depth = 0);

template <class T>
T draw_number(Random& random) {
  using Limits = std::numeric_limits<T>;
  if (random.chance(0.2)) return pick(random, std::array{Limits::lowest(), Limits::max(), T{}});
  if constexpr (std::integral<T>) {
    return static_cast<T>(random() >> (random() % 64));
  } else if (random.chance(0.3)) {
    return pick(random, std::array{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(),
                                   -T{}, Limits::denorm_min()});
  } else {
    return static_cast<T>(random.chance(0.5) ? random.real(-100, 100)
                                             : std::bit_cast<double>(random()));
  }
}

template <class T>
void fill(Random& random, T& value, int depth) {
  const auto some = depth < 5 ? random() % 3 : 0;
  if constexpr (is<T, std::optional>) {
    if (some > 0) value = draw<typename T::value_type>(random, depth);
  } else if constexpr (is<T, std::vector>) {
    while (value.size() < some) value.push_back(draw<typename T::value_type>(random, depth));
  } else if constexpr (is<T, std::map>) {
    for (auto left = some; left > 0; --left) {
      auto key = draw<typename T::key_type>(random, depth);
      value[std::move(key)] = draw<typename T::mapped_type>(random, depth);
    }
  } else if constexpr (is<T, std::variant>) {
    boost::mp11::mp_with_index<std::variant_size_v<T>>(
        random() % std::variant_size_v<T>,
        [&](auto index) { value = draw<std::variant_alternative_t<index, T>>(random, depth); });
  } else if constexpr (requires { value.fill({}); }) {
    for (auto& item : value) item = draw<typename T::value_type>(random, depth);
  } else if constexpr (!std::is_empty_v<T>) {
    boost::mp11::mp_for_each<boost::describe::describe_members<T, boost::describe::mod_public>>(
        [&](auto member) {
          auto& field = value.*member.pointer;
          field = draw<std::remove_reference_t<decltype(field)>>(random, depth);
        });
  }
}

template <class T>
T draw(Random& random, int depth) {
  if constexpr (std::same_as<T, bool>) {
    return random.chance(0.5);
  } else if constexpr (std::is_arithmetic_v<T>) {
    const T number = draw_number<T>(random);
    return tame && !std::isfinite(number) ? T{} : number;
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(random() % (tame ? 3 : 4));
  } else if constexpr (std::same_as<T, EntityId>) {
    return EntityId{random.integer(1U, 99U), random.integer(0U, 2U)};
  } else if constexpr (std::same_as<T, std::string>) {
    return pick(random,
                std::array{"", "a", "__proto__", "\xef\xbb\xbfmark", "\"\n", "é😀", "\xff"});
  } else {
    T value{};
    fill(random, value, depth + 1);
    return value;
  }
}

Key draw_key(Random& random) {
  return pick(random, std::array{Key{"hp"}, Key{"é"}, Key{"1"}, Key{""}, Key{"true"}, Key{1},
                                 Key{-7}, Key{std::numeric_limits<std::int64_t>::max()},
                                 Key{"slot", 1}, Key{"slot", 1, 2}, Key{"slot", "a"}});
}

void change_component(Random& random, Entity entity) {
  switch (random() % 10) {
    case 0:
      entity.set(draw<Numbers>(random));
      break;
    case 1:
      entity.set(draw<Rounded>(random));
      break;
    case 2:
      entity.set(draw<Everything>(random));
      break;
    case 3:
      entity.set(draw<Count>(random), draw<std::optional<int>>(random));
      break;
    case 4:
      entity.set(draw<std::string>(random), Empty{});
      break;
    case 5:
      entity.remove<Numbers>().remove<Count>().remove<Everything>();
      break;
    case 6:
      entity.remove<int>(draw_key(random));
      break;
    case 7:
      if (auto* all = entity.try_get<Everything>()) all->numbers = draw<Numbers>(random);
      break;
    default: {
      const Key name = draw_key(random);
      entity.set_named(name, draw<int>(random));
    }
  }
}

void change_entity(Random& random, Entity entity, EntityId other) {
  const Key key = draw_key(random);
  const tickwire::Team team{random.integer(1U, 2U)};
  switch (random() % 20) {
    case 0:
      entity.add_tag(key);
      break;
    case 1:
      entity.remove_tag(key);
      break;
    case 2:
      entity.add_relation(key, other);
      break;
    case 3:
      entity.remove_relation(key);
      break;
    case 4:
      entity.set_link(other, draw<Numbers>(random));
      break;
    case 5:
      entity.set_link(other, draw<int>(random), key);
      break;
    case 6:
      entity.set(tickwire::owned_by(team));
      break;
    case 7:
      entity.set(tickwire::visible_to(team));
      break;
    case 8:
      entity.remove<tickwire::Audience>();
      break;
    default:
      change_component(random, entity);
  }
}

void stir(tickwire::Room& room, std::vector<EntityId>& ids) {
  Random& random = room.random();
  tickwire::Registry& registry = room.registry();
  for (int change = 0; change < 30; ++change) {
    EntityId& id = ids.at(random() % ids.size());
    if (const auto entity = registry.find(id); !entity) {
      const Entity fresh = random.chance(0.2) ? registry[draw_key(random)] : registry.create();
      fresh.set(Spot{static_cast<float>(random.real(-60, 60)), 0});
      id = fresh.id();
    } else if (random.chance(0.03)) {
      entity->destroy();
    } else {
      const auto other = registry.find(ids.at(random() % ids.size()));
      change_entity(random, *entity, other.value_or(registry.global()).id());
    }
  }
  if (random.chance(0.1)) change_component(random, registry.global());
}

/// Steady for most, so that columns predict, with rests and jolts, so that they are sparse too.
void drift(Entity entity, tickwire::Room& room, Spot& spot) {
  const auto index = entity.id().index();
  if (room.tick() / 20 % 3 == 0 && index % 7 != 0) return;
  spot.x += (spot.x > 60 ? -120.0F : static_cast<float>(index % 5) / 4);
  if (room.random().chance(0.03)) spot.y = static_cast<float>(room.random().real(-30, 30));
}

void adopt(tickwire::Room& room) {
  const std::vector<Entity> all = room.registry().query(tickwire::has<Spot>()).entities();
  if (all.empty()) return;
  const Entity child = all.at(room.random()() % all.size());
  const Entity parent = all.at(room.random()() % all.size());
  if (room.random().chance(0.2)) {
    child.remove_relation(tickwire::is_a);
  } else if (parent != child && !parent.has_relation(tickwire::is_a, child)) {
    child.set_relation(tickwire::is_a, parent);
  }
}

void offer_a_command(tickwire::Room& room) {
  tame = true;
  room.registry()["offer"].set(draw<Everything>(room.random()));
  tame = false;
}

void set_up(tickwire::Room& room) {
  if (room.setting("heirs", false)) room.systems().add("adopt", adopt);
  if (room.setting("offers", false)) room.systems().add("offer", offer_a_command);
  const auto size = room.setting<std::size_t>("entities", 80, 1);
  room.use_grid(25);
  room.systems().add("drift", drift);
  room.systems().add("stir", [ids = std::vector<EntityId>(size)](tickwire::Room& self) mutable {
    stir(self, ids);
  });
  room.on_join([](tickwire::Player player, const Count& start) {
    player.sees(tickwire::Team{1});
    player.entity().set(Spot{}, start);
  });
  room.on_command([](tickwire::Player player, const Everything& all) { player.send(all); });
  room.on_command([](tickwire::Player player, const Rounded& value) { player.send(value); });
  room.on_command([](tickwire::Player player, const Count& count) {
    int& total = player.entity().get<Count>().number;
    if (count.number == total + 1)
      total = count.number;
    else
      player.reject("after " + std::to_string(total) + " comes " + std::to_string(total + 1));
  });
}

}  // namespace medley

int main(int argc, char** argv) {
  return tickwire::server_main(argc, argv, medley::schema(), medley::set_up);
}
