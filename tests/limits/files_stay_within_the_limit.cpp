#include <filesystem>

#include "limits_fixture.hpp"
#include "save/save_container.hpp"
#include "schema/json/scene.hpp"
#include "support/forged_recording.hpp"
#include "tickwire/replay.hpp"
#include "tickwire/save.hpp"
#include "tickwire/v1/recording.pb.h"
#include "tickwire/v1/save.pb.h"

namespace tickwire::test {
namespace {

class HostileRecording : public testing::Test {
 protected:
  HostileRecording() {
    std::array<v1::Record, 2> records;
    records[0].mutable_header()->set_version(1);
    *records[1].mutable_welcome() = slab_welcome();
    add(v1::FrameMarker::KIND_PREAMBLE,
        detail::frame_of(records[0]) + detail::frame_of(records[1]));
    *snapshot.mutable_tick() = empty_snapshot();
  }

  void add(v1::FrameMarker::Kind kind, const std::string& records) {
    file.add_frame(kind, 0, {&records, 1});
  }

  void add_bomb(std::uint32_t claimed_size) {
    v1::FrameMarker marker;
    marker.set_kind(v1::FrameMarker::KIND_SNAPSHOT);
    marker.set_size(zstd_bomb().size());
    marker.add_tick_steps(0);
    marker.add_sizes(claimed_size);
    marker.add_checksums(detail::container::checksum(std::string(1000, '\0')));
    file.add_marked(marker, zstd_bomb());
  }

  std::string refusal() {
    const std::string path = folder.write("bad.rec", file.bytes());
    std::string message = refusal_of([&] {
      Replay replay(slab_schema(), path, {.memory_limit = small_limit});
      while (replay.step()) continue;
      if (!replay.problems().empty()) throw Error(replay.problems().back());
    });
    EXPECT_THAT(message, testing::StartsWith(path));
    return message;
  }

  std::string refusal_of_snapshot() {
    add(v1::FrameMarker::KIND_SNAPSHOT, detail::frame_of(snapshot));
    file.add_index();
    return refusal();
  }

  ScratchFolder folder;
  ForgedRecording file;
  v1::Record snapshot;
};

TEST_F(HostileRecording, ABombThatStatesItsSizeIsNotDecompressed) {
  add_bomb(500'000'000);
  EXPECT_THAT(refusal(), testing::ContainsRegex("the frame at byte [0-9]+" + over_the_limit));
}

TEST_F(HostileRecording, ABombThatClaimsToBeSmallIsDamage) {
  add_bomb(1000);
  EXPECT_THAT(refusal(), HasSubstr("damaged from the start"));
}

TEST_F(HostileRecording, AHugeLengthOfARecordIsDamage) {
  add(v1::FrameMarker::KIND_SNAPSHOT, "\xff\xff\xff\xff\x0f");
  EXPECT_THAT(refusal(), HasSubstr("a record is not whole"));
}

TEST_F(HostileRecording, AHugeIdIsRefused) {
  add_entity(*snapshot.mutable_tick(), 60'000'000, 0);
  EXPECT_THAT(refusal_of_snapshot(), HasSubstr("entity 60000000" + over_the_limit));
}

TEST_F(HostileRecording, AHugeSlotIsRefused) {
  add_entity(*snapshot.mutable_tick(), 1, 60'000'000);
  EXPECT_THAT(refusal_of_snapshot(), HasSubstr("slot of entity 1" + over_the_limit));
}

TEST_F(HostileRecording, AHugeCountOfEmptyMessagesIsRefused) {
  for (int i = 0; i < 60'000; ++i) snapshot.mutable_tick()->add_sections();
  EXPECT_THAT(refusal_of_snapshot(), HasSubstr("Record stand for" + over_the_limit));
}

TEST_F(HostileRecording, AHugeCountOfRecordsIsRefused) {
  add(v1::FrameMarker::KIND_SNAPSHOT, std::string(500'000, '\0'));
  EXPECT_THAT(refusal(), HasSubstr("records" + over_the_limit));
}

// The player misses a snapshot of an earlier tick, and is then there for the tick after its last.
TEST_F(HostileRecording, APlayerThatMissedASnapshotIsShownTheWorldAsItNowIs) {
  add_part(add_entity(*snapshot.mutable_tick(), 1, 0), int_type, "\x08\x02");
  v1::Record views;
  v1::View& view = *views.mutable_views()->add_views();
  view.set_player(1);
  view.set_name("ann");
  view.add_added(0);
  add(v1::FrameMarker::KIND_SNAPSHOT, detail::frame_of(views) + detail::frame_of(snapshot));
  v1::Record other;
  *other.mutable_tick() = empty_snapshot();
  add_part(add_entity(*other.mutable_tick(), 2, 0), int_type, "\x08\x04");
  add(v1::FrameMarker::KIND_SNAPSHOT, detail::frame_of(other));
  other.mutable_tick()->Clear();
  const std::string last = detail::frame_of(views) + detail::frame_of(other);
  file.add_frame(v1::FrameMarker::KIND_TICKS, 1, {&last, 1});
  file.add_index();

  Replay replay(slab_schema(), folder.write("odd.rec", file.bytes()), {.player = "ann"});
  while (replay.step()) continue;
  EXPECT_EQ(replay.tick(), 1);
  EXPECT_FALSE(replay.registry().find(EntityId(1)));
  EXPECT_EQ(replay.registry().get(EntityId(2)).get<int>(), 2);
}

TEST_F(HostileRecording, AHugeCountOfPlayersIsRefused) {
  v1::Record views;
  for (std::uint32_t i = 1; i < 9000; ++i) views.mutable_views()->add_views()->set_player(i);
  add(v1::FrameMarker::KIND_SNAPSHOT, detail::frame_of(views) + detail::frame_of(snapshot));
  EXPECT_THAT(refusal(), HasSubstr("the list of players and their views" + over_the_limit));
}

TEST_F(HostileRecording, AHugeCountOfSeekPointsIsRefused) {
  v1::RecordingIndex index;
  for (int i = 0; i < 500'000; ++i) index.add_seek_points();
  file.add_index(index);
  EXPECT_THAT(refusal(), HasSubstr("RecordingIndex stand for" + over_the_limit));
}

TEST_F(HostileRecording, EmptyValuesOfALargeComponentAreRefused) {
  for (std::uint32_t i = 1; i < 2000; ++i) {
    add_part(add_entity(*snapshot.mutable_tick(), i, i), slab_type);
  }
  EXPECT_THAT(refusal_of_snapshot(), HasSubstr("tick 0: the registry" + over_the_limit));
}

class HostileSave : public testing::Test {
 protected:
  HostileSave() {
    save_registry(registry, slab_schema(), path);
    detail::parse_frame(detail::unpack_save(folder.read("bad.save")), save);
    registry.create(7);
  }

  v1::Save::Values& add_pool(const std::string& type, std::uint32_t entities) {
    v1::Save::Pool& pool = *save.add_pools();
    const auto& types = save.schema().types();
    pool.mutable_values()->set_type(static_cast<std::uint32_t>(
        std::ranges::find(types, type, &v1::Type::name) - types.begin()));
    for (std::uint32_t index = 1; index <= entities; ++index) {
      save.add_generations(0);
      pool.add_entities(index);
      pool.mutable_values()->add_sizes(0);
    }
    return *pool.mutable_values();
  }

  std::string refusal() { return refusal(detail::pack_save(save.SerializeAsString())); }
  std::string refusal(const std::string& bytes) {
    folder.write("bad.save", bytes);
    std::string message =
        refusal_of([&] { load_registry(registry, slab_schema(), path, {small_limit}); });
    EXPECT_THAT(message, testing::StartsWith(path));
    EXPECT_EQ(registry.size(), 1U);
    return message;
  }

  ScratchFolder folder;
  std::string path = folder / "bad.save";
  Registry registry;
  v1::Save save;
};

TEST_F(HostileSave, ABombIsRefusedWhetherOrNotItStatesItsSize) {
  EXPECT_THAT(refusal(folder.read("bad.save").substr(0, 25) + zstd_bomb()),
              HasSubstr("the save" + over_the_limit));
  std::string zeros;
  zeros.resize(50'000'000);
  EXPECT_THAT(refusal(detail::pack_save(zeros)), HasSubstr("the save" + over_the_limit));
}

TEST_F(HostileSave, AHugeWindowIsRefused) {
  std::string bomb = zstd_bomb();
  bomb[5] = '\x88';  // 128 MiB
  EXPECT_THAT(refusal(folder.read("bad.save").substr(0, 25) + bomb), HasSubstr("too much memory"));
}

TEST_F(HostileSave, AHugeFileIsNotRead) {
  std::filesystem::resize_file(path, std::uint64_t{1} << 32U);
  EXPECT_THAT(refusal_of([&] { load_registry(registry, slab_schema(), path, {small_limit}); }),
              HasSubstr("the file" + over_the_limit));
}

TEST_F(HostileSave, AHugeCountOfEntitiesIsRefused) {
  while (save.generations_size() < 100'000) save.add_generations(0);
  EXPECT_THAT(refusal(), HasSubstr("the list of entities" + over_the_limit));
}

TEST_F(HostileSave, AHugeCountOfEmptyMessagesIsRefused) {
  for (int i = 0; i < 400'000; ++i) save.add_pools();
  EXPECT_THAT(refusal(), HasSubstr("Save stand for" + over_the_limit));
}

TEST_F(HostileSave, AHugeIdIsRefused) {
  add_pool("int", 1);
  save.mutable_pools()->rbegin()->set_entities(0, 4'000'000'000);
  EXPECT_THAT(refusal(), HasSubstr("names no entity at index 4000000000"));
}

TEST_F(HostileSave, AHugeLengthIsRefused) {
  add_pool("Text", 1).set_sizes(0, 4'000'000'000);
  EXPECT_THAT(refusal(), HasSubstr("its parts do not agree"));
}

TEST_F(HostileSave, EmptyValuesOfALargeComponentAreRefused) {
  add_pool("Slab", 5000);
  EXPECT_THAT(refusal(), HasSubstr("the saved registry" + over_the_limit));
}

TEST_F(HostileSave, AHugeCountOfLargeItemsIsRefused) {
  v1::Save::Values& values = add_pool("Slabs", 1);
  values.set_messages(repeated({"\x0a\x00", 2}, 5000));
  values.set_sizes(0, 10'000);
  EXPECT_THAT(refusal(), HasSubstr("stands for far more data"));
}

std::string scene_refusal(const std::string& entities) {
  const std::string text = R"({"entities": [)" + entities + "]}";
  Registry registry;
  return refusal_of([&] {
    detail::load_scene_text(text, "bad.json", slab_schema(), registry,
                            detail::MemoryLimit(small_limit));
  });
}

TEST(HostileScene, AHugeIdIsRefused) {
  EXPECT_THAT(scene_refusal(R"({"id": 60000000})"), HasSubstr("entity 60000000" + over_the_limit));
}

TEST(HostileScene, AHugeCountIsRefused) {
  EXPECT_THAT(scene_refusal(repeated("{},", 10'000)), HasSubstr("the list" + over_the_limit));
  EXPECT_THAT(scene_refusal(repeated("[],", 300'000)), HasSubstr("the JSON" + over_the_limit));
}

TEST(HostileScene, EmptyValuesOfALargeComponentAreRefused) {
  EXPECT_THAT(scene_refusal(repeated(R"({"components": {"Slab": {}}},)", 2000)),
              HasSubstr("the registry" + over_the_limit));
}

TEST(HostileScene, AHugeCountOfLargeItemsIsRefused) {
  EXPECT_THAT(scene_refusal(R"({"components": {"Slabs": [)" + repeated("{},", 10'000) + "]}}"),
              HasSubstr("the value" + over_the_limit));
}

TEST(HostileScene, DeepNestingIsRefused) {
  EXPECT_THAT(scene_refusal(repeated("[", 100'000)), HasSubstr("deep"));
  EXPECT_THAT(scene_refusal(R"({"uid": )" + repeated("[", 60) + "1" + repeated("]", 60) + "}"),
              HasSubstr("a key is nested more than 32 tuples deep"));
}

}  // namespace
}  // namespace tickwire::test
