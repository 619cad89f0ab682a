// What pond's server and client share.
#pragma once

#include <tickwire/schema.hpp>

namespace pond {

struct Body {
  float x, y, radius;
};
struct Speed {
  float x, y;
};
struct Health {
  int amount;
};
struct Steer {
  float x, y;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y, radius))
BOOST_DESCRIBE_STRUCT(Speed, (), (x, y))
BOOST_DESCRIBE_STRUCT(Health, (), (amount))
BOOST_DESCRIBE_STRUCT(Steer, (), (x, y))

inline tickwire::Schema schema() {
  tickwire::Schema s{"pond"};
  s.component<Body>("Body").precision(0.01).position(&Body::x, &Body::y);
  s.component<Health>("Health");
  s.component<Speed>("Speed").server_only();
  s.command<Steer>("Steer");
  return s;
}

}  // namespace pond
