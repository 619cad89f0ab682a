#include <zstd.h>

#include "file/recording_decoder.hpp"
#include "recording_fixture.hpp"

namespace tickwire::detail {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class RecordingHarm : public RecordingFixture {
 protected:
  RecordingHarm() : match(sample_match(25)), bytes(record(match)) {
    RecordingDecoder decoder{path, {}};
    start = decoder.preamble_end();
    for (auto at = decoder.locate(start).frame; at; at = decoder.locate(at->end()).frame) {
      frames.push_back(*at);
    }
  }

  const RecordingFrame& frame_at(v1::FrameMarker::Kind kind, std::uint64_t tick) const {
    for (const RecordingFrame& frame : frames) {
      if (frame.marker.kind() == kind && frame.marker.tick_steps(0) == tick) return frame;
    }
    throw Error{"no such frame"};
  }

  void store_flipped(std::size_t offset, int bits = 0xff) const {
    std::string flipped = bytes;
    flipped[offset] = static_cast<char>(flipped[offset] ^ bits);
    store(flipped);
  }

  // Requires that all that is read was written, in order, and that each gap is announced and ends
  // at a snapshot. Returns how many ticks were read.
  int expect_trustworthy(const Entries& entries) const {
    auto expected = match.begin();
    const RecordingDamage* gap = nullptr;
    int ticks = 0;
    for (const RecordingEntry& entry : entries) {
      if (entry.kind == EntryKind::damage) {
        EXPECT_EQ(gap, nullptr);
        if (entry.damage.ticks_lost) gap = &entry.damage;
        continue;
      }
      const auto is_entry = [&](const RecordingEntry& written) {
        const bool promoted = gap != nullptr && written.kind == EntryKind::keyframe;
        return entry == RecordingEntry{promoted ? EntryKind::snapshot : written.kind, written.tick,
                                       written.records};
      };
      const auto found = std::find_if(expected, match.end(), is_entry);
      if (found == match.end()) {
        ADD_FAILURE() << "never written: " << testing::PrintToString(entry);
        break;
      }
      if (gap == nullptr) {
        EXPECT_TRUE(std::all_of(expected, found, [](const RecordingEntry& passed) {
          return passed.kind == EntryKind::keyframe;
        }));
      } else if (entry.kind != EntryKind::ending) {
        EXPECT_EQ(entry.kind, EntryKind::snapshot);
        EXPECT_EQ(gap->resumes_at, entry.tick);
      }
      ticks += entry.kind == EntryKind::tick ? 1 : 0;
      gap = nullptr;
      expected = found + 1;
    }
    const bool lost_ending =
        expected == match.end() - 1 && entries.back().kind == EntryKind::damage;
    EXPECT_TRUE(expected == match.end() || gap != nullptr || lost_ending) << "it stopped silently";
    return ticks;
  }

  static std::vector<std::string> complaints(const Entries& entries) {
    std::vector<std::string> messages;
    for (const RecordingEntry& entry : entries) {
      if (entry.kind == EntryKind::damage) messages.push_back(entry.damage.message);
    }
    return messages;
  }

  const Entries match;
  const std::string bytes;
  std::size_t start = 0;
  std::vector<RecordingFrame> frames;
};

// How much content zstd by itself can recover from the start of a file.
std::size_t recoverable_size(std::string_view bytes) {
  std::string content(1 << 14, '\0');
  ZSTD_DCtx* zstd = ZSTD_createDCtx();
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  ZSTD_outBuffer out{content.data(), content.size(), 0};
  while (in.pos < in.size && ZSTD_isError(ZSTD_decompressStream(zstd, &out, &in)) == 0) {
  }
  ZSTD_freeDCtx(zstd);
  return out.pos;
}

TEST_F(RecordingHarm, CutAtAnyByteItPlaysToItsLastWholeTickAndSaysSo) {
  for (std::size_t size = 1; size < bytes.size() && !HasFailure(); ++size) {
    SCOPED_TRACE(size);
    store(bytes.substr(0, size));
    if (size < start) {
      EXPECT_THAT(refusal(path), HasSubstr("cut short before its first tick"));
      continue;
    }
    RecordingReader reader{path, {.all_keyframes = true}};
    EXPECT_FALSE(reader.complete());
    const Entries entries = read_rest(reader);
    ASSERT_LE(entries.size(), match.size());
    EXPECT_TRUE(std::equal(entries.begin(), entries.end(), match.begin()));
    if (entries.size() == match.size()) continue;
    EXPECT_EQ(reader.summary().last_tick, entries.empty() ? 0 : entries.back().tick);

    std::size_t content = reader.preamble().size();
    for (const RecordingEntry& entry : entries) content += entry.records.size();
    const std::size_t next = std::max<std::size_t>(match[entries.size()].records.size(), 1);
    EXPECT_LT(recoverable_size(bytes.substr(0, size)), content + next);
  }
}

TEST_F(RecordingHarm, NoFlippedByteIsEverReadAsValid) {
  for (std::size_t offset = 0; offset < bytes.size() && !HasFailure(); ++offset) {
    SCOPED_TRACE(offset);
    store_flipped(offset, offset % 2 == 0 ? 0xff : 1 << offset / 2 % 8);
    if (!refusal(path).empty()) {
      EXPECT_LT(offset, start);
      continue;
    }
    RecordingReader reader{path, {.all_keyframes = true}};
    EXPECT_EQ(reader.preamble(), "preamble");
    EXPECT_GE(expect_trustworthy(read_rest(reader)), 15) << "one flip costs one keyframe's ticks";
  }
}

TEST_F(RecordingHarm, AFrameThatIsBothCutAndDamagedGivesNoWrongTick) {
  const RecordingFrame& frame = frame_at(v1::FrameMarker::KIND_TICKS, 1);
  for (std::size_t offset = frame.data_offset; offset < frame.end() - 5; ++offset) {
    store_flipped(offset, 1);
    std::filesystem::resize_file(path, frame.end() - 5);
    Entries entries = read_all();
    if (entries.back().kind == EntryKind::damage) entries.pop_back();
    ASSERT_TRUE(std::equal(entries.begin(), entries.end(), match.begin())) << offset;
  }
}

TEST_F(RecordingHarm, StretchesThatAreZeroedLostOrLengthenedAreNeverReadAsValid) {
  std::mt19937 random{1};
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const std::size_t size = 1 + random() % 300;
    const std::size_t offset = start + random() % (frames.back().offset - start - size);
    const std::string stretch = bytes.substr(offset, size);
    const std::string changes[] = {std::string(size, '\0'), "", stretch + "?"};
    store(std::string{bytes}.replace(offset, size, changes[round % 3]));
    expect_trustworthy(read_all(round % 2 == 0));
  }
}

TEST_F(RecordingHarm, DamageIsReportedWithItsTicks) {
  store_flipped(frame_at(v1::FrameMarker::KIND_TICKS, 15).end() - 1);
  EXPECT_EQ(complaints(read_all(false)),
            std::vector{path.string() +
                        ": ticks 15 to 20 are damaged; going on from the keyframe at tick 20"});
  store_flipped(frame_at(v1::FrameMarker::KIND_TICKS, 21).offset);
  EXPECT_THAT(complaints(read_all()),
              testing::ElementsAre(EndsWith("after tick 20, and no later tick can be played")));
}

TEST_F(RecordingHarm, AWholeFrameThatIsMissingIsNoticed) {
  const RecordingFrame& frame = frame_at(v1::FrameMarker::KIND_TICKS, 5);
  store(std::string{bytes}.erase(frame.offset, frame.end() - frame.offset));
  EXPECT_THAT(complaints(read_all()), testing::ElementsAre(HasSubstr("ticks 5 to 10")));
  EXPECT_EQ(RecordingReader{path}.seek(22), 20U) << "although the index is now wrong";
}

TEST_F(RecordingHarm, ADamagedKeyframeCostsNoTickAndASeekGoesAroundIt) {
  const RecordingFrame& frame = frame_at(v1::FrameMarker::KIND_KEYFRAME, 20);
  for (const std::size_t offset : {frame.offset, frame.end() - 1}) {
    store_flipped(offset);
    const Entries entries = read_all();
    EXPECT_EQ(expect_trustworthy(entries), 25);
    EXPECT_THAT(complaints(entries), testing::ElementsAre(EndsWith("20, but no tick is lost")));
    EXPECT_EQ(RecordingReader{path}.seek(22), 10U);
  }
}

TEST_F(RecordingHarm, FramesOfAnotherRecordingAreNotTakenForItsOwn) {
  const std::size_t half = frame_at(v1::FrameMarker::KIND_KEYFRAME, 10).offset;
  store(bytes.substr(0, half) + record(match, "another!").substr(half));
  EXPECT_EQ(expect_trustworthy(read_all()), 10);
}

TEST_F(RecordingHarm, AFrameCannotUnpackToMoreThanItsMarkerOrTheLimitAllows) {
  // A frame header, then blocks that each repeat one byte 128 Ki times: 16 GiB in all.
  std::string bomb{"\x28\xb5\x2f\xfd\x00\x58", 6};
  for (int block = 0; block < 1 << 17; ++block) bomb.append("\x02\x00\x10x", 4);
  for (const std::uint32_t claimed : {100U, 0xffff'ffffU}) {
    v1::FrameMarker marker = frames.front().marker;
    marker.set_size(bomb.size());
    marker.set_sizes(0, claimed);
    marker.set_checksums(0, container::checksum(std::string(100, 'x')));
    const std::uint32_t seed = container::checksum("preamble");
    store(bytes.substr(0, start).append(container::seal(container::marker_magic, marker, seed)) +
          bomb);
    EXPECT_EQ(RecordingDecoder(path, {}).locate(start).frame.has_value(), claimed == 100);
    EXPECT_EQ(read_all(), Entries{{EntryKind::damage}});
  }
}

}  // namespace
}  // namespace tickwire::detail
