// Carts that drive east at one unit a tick, each in its own lane, with fuel that is sampled.
#pragma once

#include <cstdint>
#include <tickwire/simulation.hpp>

namespace convoy {

inline constexpr double tick_rate = 60;
inline constexpr std::uint64_t fuel_period = 12;
inline constexpr std::uint64_t far_period = 6;
inline constexpr double near_radius = 40;

struct Cart {
  double x = 0;
  double y = 0;
};
/// It counts the ticks, as `Cart::x` does.
struct Fuel {
  double used = 0;
};
struct Horn {
  std::uint64_t tick = 0;
};
BOOST_DESCRIBE_STRUCT(Cart, (), (x, y))
BOOST_DESCRIBE_STRUCT(Fuel, (), (used))
BOOST_DESCRIBE_STRUCT(Horn, (), (tick))

inline tickwire::Schema schema() {
  tickwire::Schema schema{"convoy"};
  schema.component<Cart>("Cart")
      .precision(0.25)
      .position(&Cart::x, &Cart::y)
      .snap_over(&Cart::x, 1.5);
  schema.component<Fuel>("Fuel").precision(0.25).rate(tick_rate / fuel_period);
  schema.event<Horn>("Horn");
  return schema;
}

/// A cart's uid is its lane. Players stand beside the road at x = 200, and see all of it.
inline tickwire::Simulation simulation(bool far_cells) {
  return {schema(), [far_cells](tickwire::Room& room) {
            room.use_grid(5000, 50);
            if (far_cells) room.set_far_rate(near_radius, tick_rate / far_period);
            room.on_start([&room] {
              for (int lane = 0; lane < 20; ++lane) {
                room.registry()[tickwire::Key(lane)].set(Cart{0, 1.0 * lane}, Fuel{});
              }
            });
            room.on_join([](tickwire::Player player) { player.entity().set(Cart{200, 0}); });
            room.systems().add("drive", [](Cart& cart, Fuel& fuel) { fuel.used = ++cart.x; });
            room.systems().add("honk", [&room] { room.send(Horn{room.tick()}); });
          }};
}

}  // namespace convoy
