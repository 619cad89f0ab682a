#pragma once

#include <gtest/gtest.h>

#include "regatta.hpp"

namespace tickwire::test {

inline void expect_course_at_tick_240(const Registry& world) {
  const ConstEntity buoy = world[{"buoy", 0}];
  EXPECT_EQ(buoy.get<regatta::Hull>().x, 59.5);
  EXPECT_EQ(buoy.get<regatta::Buoy>().lamp, 435);
  EXPECT_EQ(world.global().get<regatta::Wind>().speed, 60);
  EXPECT_TRUE(world["pennant"].has_relation("on", world["judge"]));
  const ConstEntity ann = world.query(has_tag("ann")).first().value();
  EXPECT_EQ(ann.get<regatta::Hull>().y, 25);
  EXPECT_EQ(ann.get<regatta::Hull>().heading, 180);
  const auto& book = ann.get<regatta::Logbook>();
  EXPECT_EQ(book.entries.at(1), (std::pair<int, std::string>{3, book.entries.at(0).second}));
  EXPECT_EQ(book.figures.at("stride"), 4);
}

}  // namespace tickwire::test
