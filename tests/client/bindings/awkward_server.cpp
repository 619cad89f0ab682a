// A game whose names clash with those of C#, of its library and of each other.
#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <tickwire/adapter.hpp>
#include <tickwire/server.hpp>

namespace awkward {

enum class Value : std::int64_t { Class = 1, class_ = 2, huge = std::int64_t{1} << 40U };
BOOST_DESCRIBE_ENUM(Value, Class, class_, huge)

struct Health {
  int health = 1;
  int to_string = 2;
  int hit_points = 3;
  int hitPoints = 4;
  Value value = Value::huge;
  int enums = 5;
};
struct Corner {
  float x = 0;
};
struct List {
  std::array<std::array<Corner, 2>, 3> corners{};
  std::array<Value, 2> values{};
};
/// No struct of C# can hold itself.
struct Chain {
  int link = 0;
  std::shared_ptr<Chain> next;
};
BOOST_DESCRIBE_STRUCT(Chain, (), (link, next))
BOOST_DESCRIBE_STRUCT(Health, (), (health, to_string, hit_points, hitPoints, value, enums))
BOOST_DESCRIBE_STRUCT(Corner, (), (x))
BOOST_DESCRIBE_STRUCT(List, (), (corners, values))

}  // namespace awkward

template <>
struct tickwire::Adapter<std::shared_ptr<awkward::Chain>> {
  using Chain = awkward::Chain;
  static std::optional<Chain> to(const std::shared_ptr<Chain>& next) {
    return next ? std::optional(*next) : std::nullopt;
  }
  static std::shared_ptr<Chain> from(const std::optional<Chain>& next) {
    return next ? std::make_shared<Chain>(*next) : nullptr;
  }
};

namespace awkward {

tickwire::Schema schema() {
  tickwire::Schema s{"système"};
  s.component<Health>("health");
  s.component<List>("List");
  s.component<std::vector<int>>("3 $v items\u2028");
  s.component<std::deque<int>>("Game");
  s.component<Chain>("Chain");
  s.formerly(Value::huge, "vast");
  s.command<List>("health");
  s.event<Corner>("Nook").formerly("Corner").formerly("Hit");
  return s;
}

void set_up(tickwire::Room& room) {
  room.on_join([](tickwire::Player player) {
    player.entity().set(Health{}, std::vector{7, 8}, std::deque{9},
                        Chain{1, std::make_shared<Chain>(Chain{2})});
  });
  room.on_command([](tickwire::Player player, const List& list) {
    player.entity().set(list);
    player.send(Corner{2});
  });
}

}  // namespace awkward

int main(int argc, char** argv) {
  return tickwire::server_main(argc, argv, awkward::schema(), awkward::set_up);
}
