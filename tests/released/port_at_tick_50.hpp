#pragma once

#include <gtest/gtest.h>

#include "harbour.hpp"

namespace tickwire::test {

inline void expect_port_at_tick_50(const Registry& world) {
  const ConstEntity pier = world["pier"];
  EXPECT_TRUE(pier.get<harbour::Cargo>() == harbour::tea());
  const ConstEntity boat = world.query(has_tag({"boat", 3})).first().value();
  EXPECT_EQ(boat.get<harbour::Hull>().x, 37.5F);
  EXPECT_EQ(boat.get<int>("masts"), 2);
  EXPECT_EQ(boat.get_link<int>(pier, "debt"), 30);
  EXPECT_EQ(world.query(has_tag("ann")).first().value().get<harbour::Purse>().coins, 93);
  EXPECT_EQ(world.global().get<int>("tide"), 5);
  EXPECT_EQ(world["gull"].get<int>("height"), 204);
}

}  // namespace tickwire::test
