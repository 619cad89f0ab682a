// Every share is in proportion to the limit, so a 64th of a million entities stands for them all.
#include "limits_fixture.hpp"
#include "replication/receive/projection.hpp"
#include "replication/state/state_json.hpp"
#include "schema/json/scene.hpp"
#include "support/pipeline.hpp"
#include "support/stream_reader.hpp"
#include "tickwire/save.hpp"

namespace tickwire::test {
namespace {

TEST(DefaultLimit, HoldsAMillionEntitiesInAStreamASceneAndASave) {
  constexpr std::size_t count = 1'000'000 / 64;
  const detail::MemoryLimit limit(default_memory_limit / 64);
  Registry world;
  for (std::size_t i = 0; i < count; ++i) world.create(Spot{1, 2}, 3, std::string("walker"));

  Source source(world, spot_schema());
  source.delta();
  v1::Tick snapshot = source.snapshot();
  snapshot.set_more(true);
  detail::WireMirror mirror(source.local().wire(), limit);
  receive_piece(mirror, snapshot);
  ASSERT_TRUE(receive_piece(mirror, {}));
  Registry mirrored;
  detail::Projection projection(mirrored, source.local().wire(), source.local(), limit);
  EXPECT_FALSE(projection.remove(mirror.changes()));
  EXPECT_FALSE(projection.apply(mirror.state(), mirror.changes()));
  EXPECT_EQ(mirrored.size(), count);

  Registry staged;
  detail::load_scene_text(detail::state_json(mirror.state(), 0), "large.json", spot_schema(),
                          staged, limit);
  EXPECT_EQ(staged.size(), count);

  const ScratchFolder folder;
  save_registry(world, spot_schema(), folder / "large.save");
  Registry loaded;
  load_registry(loaded, spot_schema(), folder / "large.save", {limit.bytes()});
  EXPECT_EQ(loaded.size(), count);
}

}  // namespace
}  // namespace tickwire::test
