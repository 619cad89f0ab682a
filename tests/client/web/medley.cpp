// A server whose world has every type of field and every kind of part, and changes at random.
// Players get back each command as an event.
#include <bit>
#include <limits>
#include <map>
#include <variant>

#include <tickwire/server.hpp>

namespace medley {

using tickwire::Entity;
using tickwire::EntityId;
using tickwire::Key;
using tickwire::Random;

BOOST_DEFINE_ENUM_CLASS(Color, red, green, blue)
enum class Flags : std::uint16_t {};

struct Spot {
  float x = 0, y = 0;
  auto operator<=>(const Spot&) const = default;
};
struct Numbers {
  bool flag;
  std::int8_t i8;
  std::uint8_t u8;
  std::int16_t i16;
  std::uint16_t u16;
  std::int32_t i32;
  std::uint32_t u32;
  std::int64_t i64;
  std::uint64_t u64;
  float f32;
  double f64;
  Color color;
  Flags flags;
  EntityId target;
};
struct Rounded {
  float single;
  double wide;
  std::vector<double> list;
};
struct Tree {
  int value;
  std::vector<Tree> children;
};
struct Empty {};
struct Everything {
  std::string name;
  Numbers numbers;
  std::array<Spot, 2> ends;
  std::array<std::array<std::int16_t, 2>, 2> grid;
  std::array<std::uint8_t, 250> past_the_lanes;
  Empty nothing;
  std::vector<Numbers> list;
  std::vector<std::vector<std::string>> table;
  std::vector<std::optional<float>> gaps;
  std::optional<std::optional<Spot>> twice;
  std::map<std::string, std::optional<std::int64_t>> counts;
  std::map<std::uint64_t, bool> by_number;
  std::map<Color, std::vector<double>> by_color;
  std::map<std::array<int, 2>, EntityId> by_place;
  std::variant<std::monostate, int, std::string, Spot, std::optional<int>> shape;
  Tree tree;
  double last;
};
struct Count {
  int number;
};
BOOST_DESCRIBE_STRUCT(Spot, (), (x, y))
BOOST_DESCRIBE_STRUCT(Numbers, (),
                      (flag, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, color, flags, target))
BOOST_DESCRIBE_STRUCT(Rounded, (), (single, wide, list))
BOOST_DESCRIBE_STRUCT(Tree, (), (value, children))
BOOST_DESCRIBE_STRUCT(Everything, (),
                      (name, numbers, ends, grid, past_the_lanes, nothing, list, table, gaps, twice,
                       counts, by_number, by_color, by_place, shape, tree, last))
BOOST_DESCRIBE_STRUCT(Count, (), (number))

template <class T, template <class...> class Template>
constexpr bool is = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is<Template<Arguments...>, Template> = true;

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
    return draw_number<T>(random);
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(random() % 4);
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

void set_up(tickwire::Room& room) {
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

tickwire::Schema schema() {
  tickwire::Schema s{"medley"};
  s.component<Spot>("Spot").precision(0.25).position(&Spot::x, &Spot::y);
  s.component<Numbers>("Numbers");
  s.component<Rounded>("Rounded").precision(0.01);
  s.component<Everything>("Everything");
  s.component<Empty>("Empty");
  s.component<Count>("Count").owner_only();
  s.component<int>("int");
  s.owner_only_named<int>("hp");
  s.component<std::string>("string");
  s.component<std::optional<int>>("maybe");
  s.join<Count>("Count");
  s.command<Count>("Count");
  s.command<Everything>("Everything");
  s.command<Rounded>("Rounded").precision(0.01);
  s.event<Everything>("Everything");
  s.event<Rounded>("Rounded").precision(0.01);
  return s;
}

}  // namespace medley

int main(int argc, char** argv) {
  return tickwire::server_main(argc, argv, medley::schema(), medley::set_up);
}
