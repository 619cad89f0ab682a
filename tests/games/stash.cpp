#include "stash.hpp"

#include <cmath>
#include <numbers>

namespace stash {
namespace {

using tickwire::Entity;
using tickwire::Random;
using tickwire::Team;

// Changes a value somewhere inside, and leaves the rest of it as it is.
class Editor {
 public:
  explicit Editor(Random& random) : random_(random) {}

  template <class T>
  void edit(T& value) {
    ++depth_;
    change(value);
    --depth_;
  }

 private:
  std::size_t below(std::size_t end) { return random_() % end; }

  template <class T>
  T fresh() {
    T value{};
    for (std::size_t left = depth_ < 7 ? below(3) : 0; left > 0; --left) edit(value);
    return value;
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  void change(T& number) {
    if constexpr (std::same_as<T, bool>) {
      number = !number;
    } else if constexpr (std::same_as<T, char>) {
      number = static_cast<char>('a' + below(3));
    } else if constexpr (std::floating_point<T>) {
      number = random_.chance(0.03) ? INFINITY : static_cast<T>(random_.integer(-4000, 4000)) / 4;
    } else {
      number = static_cast<T>(random_.chance(0.7) ? below(4) : random_() >> below(64));
    }
  }

  void change(Metal& metal) { metal = static_cast<Metal>(below(3)); }
  void change(Empty&) {}

  template <class T>
    requires boost::describe::has_describe_members<T>::value
  void change(T& value) {
    using Members = boost::describe::describe_members<T, boost::describe::mod_public>;
    constexpr std::size_t count = boost::mp11::mp_size<Members>::value;
    boost::mp11::mp_with_index<count>(below(count), [&](auto i) {
      this->edit(value.*boost::mp11::mp_at<Members, decltype(i)>::pointer);
    });
  }

  template <class T, std::size_t Size>
  void change(std::array<T, Size>& items) {
    edit(items[below(Size)]);
  }

  template <class T>
  void change(std::optional<T>& value) {
    if (!value || random_.chance(0.1)) {
      value = value ? std::nullopt : std::optional(fresh<T>());
    } else {
      edit(*value);
    }
  }

  void change(std::monostate&) {}

  template <class... Types>
  void change(std::variant<Types...>& value) {
    if (random_.chance(0.7)) return std::visit([&](auto& held) { this->edit(held); }, value);
    boost::mp11::mp_with_index<sizeof...(Types)>(below(sizeof...(Types)),
                                                 [&](auto i) { value.template emplace<i>(); });
  }

  template <class T>
    requires requires { typename T::key_type; }
  void change(T& items) {
    const auto some = std::next(items.begin(), std::ptrdiff_t(below(items.size() + 1)));
    if (some != items.end() && random_.chance(0.25)) {
      items.erase(some);
    } else if constexpr (requires { typename T::mapped_type; }) {
      edit(some != items.end() && random_.chance(0.6) ? some->second
                                                      : items[fresh<typename T::key_type>()]);
    } else {
      items.insert(fresh<typename T::key_type>());
    }
  }

  template <class T>
    requires requires(T items) { items.pop_back(); }
  void change(T& items) {
    using Value = typename T::value_type;
    const std::size_t size = items.size();
    const auto at = [&](std::size_t i) { return std::next(items.begin(), std::ptrdiff_t(i)); };
    const auto edit_at = [&](const auto& place) {
      Value item = *place;
      this->edit(item);
      *place = item;
    };
    const std::size_t kind = size == 0 ? below(3) : below(depth_ > 3 ? 8 : 12);
    const std::size_t place = below(std::max<std::size_t>(size, 1));
    if (kind == 0) items.push_back(fresh<Value>());
    if (kind == 1) items.insert(at(place), fresh<Value>());
    // Numbers come in bursts that fill more than one block.
    const bool bursts = std::is_arithmetic_v<Value> && depth_ < 3 && size < 500 && below(6) == 0;
    for (std::size_t left = kind != 2 ? 0 : bursts ? 1100 : below(12); left > 0; --left) {
      items.insert(bursts ? items.end() : at(place), fresh<Value>());
    }
    if (kind == 3) items.pop_back();
    if (kind == 4) items.erase(at(place));
    if (kind >= 5 && kind <= 7) edit_at(at(place));
    if (kind == 8) items.erase(at(place), at(place + below(size - place + 1)));
    if (kind == 9) std::rotate(items.begin(), at(place), items.end());
    for (auto item = items.begin(); kind == 10 && item != items.end(); ++item) edit_at(item);
    if (kind == 11 && random_.chance(0.3)) items.clear();
  }

  Random& random_;
  int depth_ = 0;
};

void spin(Entity entity, Pose& pose, tickwire::Room& room) {
  const double angle = static_cast<double>(room.tick()) * (0.2 + entity.id().index() * 0.1);
  pose.at.x = 30 * std::sin(angle / 4);
  pose.heading = std::remainder(angle, 2 * std::numbers::pi);
  const double sign = std::cos(angle / 2) < 0 ? -1 : 1;
  pose.turn = {0, 0.6 * sign * std::sin(angle / 2), 0.8 * sign * std::sin(angle / 2),
               sign * std::cos(angle / 2)};
}

void rummage(tickwire::Room& room) {
  Random& random = room.random();
  tickwire::Registry& world = room.registry();
  Editor editor(random);
  for (int left = random.integer(0, 25); left > 0; --left) {
    const Entity entity = world[tickwire::Key("chest", random.integer(0, 2))];
    if (!entity.has<Pose>()) {
      entity.set(Pose{}, Stash{}, owned_by(Team{1})).set_named("secret", Stash{});
      entity.set_link(world.global(), Stash{}).set(std::vector<Point>());
    }
    const int kind = random.integer(0, 19);
    if (kind < 12) editor.edit(entity.get<Stash>());
    if (kind == 12 || kind == 13) editor.edit(entity.get<Stash>("secret"));
    if (kind == 14 || kind == 15) editor.edit(entity.get_link<Stash>(world.global()));
    if (kind == 16) editor.edit(entity.get<std::vector<Point>>());
    if (kind == 17) entity.set(visible_to(Team{random.integer(1U, 2U)}));
    if (kind == 18) entity.remove<tickwire::Audience>();
    if (kind == 19 && random.chance(0.02)) entity.destroy();
  }
}

}  // namespace

tickwire::Simulation simulation() {
  tickwire::Schema schema{"stash"};
  schema.component<Stash>("Stash").precision(&Stash::path, 0.25).precision(&Stash::places, 0.5);
  schema.owner_only_named<Stash>("secret");
  schema.component<std::vector<Point>>("Trail").precision(0.25);
  schema.component<Pose>("Pose")
      .precision(1.0 / 1024)
      .position(&Pose::at)
      .angle(&Pose::heading)
      .quaternion(&Pose::turn)
      .snap_over(&Pose::at, 20);
  return {schema, [](tickwire::Room& room) {
            room.use_grid(12);
            room.systems().add<rummage>("rummage").add<spin>("spin");
            room.on_join([](tickwire::Player player) {
              player.sees(Team{1});
              player.entity().set(Pose{});
            });
          }};
}

}  // namespace stash
