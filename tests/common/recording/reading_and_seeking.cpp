#include "file/recording_format.hpp"
#include "recording_fixture.hpp"

namespace tickwire::detail {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using RecordingRead = RecordingFixture;

TEST_F(RecordingRead, GivesBackWhatWasWritten) {
  const Entries match = sample_match(25);
  record(match);
  RecordingReader reader{path, {.all_keyframes = true}};
  EXPECT_EQ(reader.preamble(), "preamble");
  EXPECT_TRUE(reader.complete());
  EXPECT_EQ(reader.summary().last_tick, 25U);
  EXPECT_EQ(reader.summary().tick_count, 26U);
  EXPECT_THAT(reader.summary().keyframes, ElementsAre(0, 10, 20));
  EXPECT_EQ(read_rest(reader), match);
  EXPECT_EQ(reader.position(), reader.file_size());
  reader.rewind();
  EXPECT_EQ(read_rest(reader), match);
}

TEST_F(RecordingRead, PassesOverKeyframesThatItDoesNotNeed) {
  Entries match = sample_match(25);
  record(match);
  std::erase_if(match, [](const auto& entry) { return entry.kind == EntryKind::keyframe; });
  EXPECT_EQ(read_all(false), match);
}

TEST_F(RecordingRead, TakesEntriesLargerThanItsBuffers) {
  const Entries match{{EntryKind::snapshot, 0, sample_records(1, 1 << 20)},
                      {EntryKind::tick, 1, ""},
                      {EntryKind::tick, 2, std::string(128 << 10, 'a')},
                      {EntryKind::tick, 3, std::string(5 << 20, 'b')},
                      {EntryKind::tick, 4, "c"},
                      {EntryKind::ending, 0, ""}};
  record(match, "");
  EXPECT_EQ(read_all(), match);
}

TEST_F(RecordingRead, ARecordingWithoutTicksHasNothingToSeek) {
  record({{EntryKind::ending, 0, "goodbye"}});
  RecordingReader reader{path};
  EXPECT_TRUE(reader.complete());
  EXPECT_EQ(reader.summary().tick_count, 0U);
  EXPECT_EQ(reader.seek(0), std::nullopt);
}

TEST_F(RecordingRead, SeeksToTheLastKeyframeWithOrWithoutAnIndex) {
  const std::uint64_t first = (std::uint64_t{1} << 32) - 15;
  const Entries match = sample_match(35, first);
  const std::string bytes = record(match);
  for (const std::size_t size : {bytes.size(), bytes.size() - 1}) {
    store(bytes.substr(0, size));
    RecordingReader reader{path, {.all_keyframes = true}};
    EXPECT_EQ(reader.complete(), size == bytes.size());
    EXPECT_EQ(reader.summary().first_tick, first);
    EXPECT_EQ(reader.seek(first - 1), std::nullopt);
    for (const std::uint64_t step : {39, 0, 10, 9, 35, 20, 21, 19}) {
      const std::uint64_t keyframe = first + step / 10 * 10;
      ASSERT_EQ(reader.seek(first + step), keyframe);
      const auto start = std::ranges::find_if(match, [&](const RecordingEntry& entry) {
        return entry.tick == keyframe && entry.kind != EntryKind::tick;
      });
      Entries expected{start, match.end()};
      expected.front().kind = EntryKind::snapshot;
      EXPECT_EQ(read_rest(reader), expected);
    }
  }
}

TEST_F(RecordingRead, FollowsTicksThatSkipAndGoBack) {
  Entries match;
  for (const auto& [first, ticks] : {std::pair{0U, 25U}, {100U, 5U}, {12U, 3U}}) {
    if (!match.empty()) match.pop_back();
    const Entries stretch = sample_match(ticks, first);
    match.insert(match.end(), stretch.begin(), stretch.end());
  }
  record(match);
  EXPECT_EQ(read_all(), match);
  RecordingReader reader{path};
  EXPECT_EQ(reader.summary().last_tick, 15U);
  EXPECT_EQ(reader.seek(11), 10U);
  EXPECT_EQ(reader.seek(14), 12U) << "the later of the two histories";
  EXPECT_EQ(reader.seek(18), 10U) << "only the first history got this far";
  EXPECT_EQ(reader.seek(50), 20U) << "a skipped tick";
  EXPECT_EQ(reader.seek(999), 100U);
}

#ifndef _WIN32  // This needs a shell.
TEST_F(RecordingRead, StockZstdGivesThePlainRecords) {
  const Entries match = sample_match(25);
  record(match);
  std::string expected = "preamble";
  for (const RecordingEntry& entry : match) expected += entry.records;
  const auto plain = folder / "plain";
  const std::string command = "zstd -dc '" + path.string() + "' > '" + plain.string() + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_EQ(load(plain), expected);
}
#endif

TEST_F(RecordingRead, RefusesOtherThingsByName) {
  EXPECT_EQ(refusal(path), path.string() + ": no such file");
  EXPECT_THAT(refusal(folder), HasSubstr("is a directory"));
#ifndef _WIN32
  EXPECT_THAT(refusal("/dev/null"), HasSubstr("is a pipe or a device"));
#endif
  std::string newer = record(sample_match(1));
  newer[container::signature().size() - 4] = 2;
  const std::pair<std::string, const char*> cases[] = {
      {"", "is empty"},
      {"{\"entities\": []}", "is not a Tickwire recording"},
      {"\x28\xb5\x2f\xfd plain zstd", "is not a Tickwire recording"},
      {"tickwire save", "is a save, not a recording"},
      {newer, "format version 2, and this build reads up to version 1"},
  };
  for (const auto& [bytes, message] : cases) {
    store(bytes);
    EXPECT_THAT(refusal(path), HasSubstr(message));
  }
}

}  // namespace
}  // namespace tickwire::detail
