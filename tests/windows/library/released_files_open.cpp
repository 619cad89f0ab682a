#include <gmock/gmock.h>

#include <tickwire/replay.hpp>
#include <tickwire/save.hpp>

#include "released/port_at_tick_50.hpp"

namespace tickwire::test {
namespace {

TEST(Version1OnWindows, ItsRecordingSeeksPastAKeyframe) {
  Replay replay{harbour::schema(), TICKWIRE_SOURCE_DIR "/tests/data/v1/room.tickwire"};
  replay.seek(50);
  expect_port_at_tick_50(replay.registry());
  EXPECT_THAT(replay.problems(), testing::IsEmpty());
}

TEST(Version1OnWindows, ItsSaveOpensAsABareRegistry) {
  Registry world;
  load_registry(world, harbour::schema(), TICKWIRE_SOURCE_DIR "/tests/data/v1/room.save");
  expect_port_at_tick_50(world);
}

}  // namespace
}  // namespace tickwire::test
