#pragma once

#include <tickwire/room.hpp>

namespace tickwire::test {

/// A game of `sample_schema` that makes every kind of change at random, from systems and from
/// hooks.
void set_up_chaos(Room& room, bool grid);

}  // namespace tickwire::test
