#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <tickwire/error.hpp>
#include <vector>

#include "recording/file/recording_reader.hpp"
#include "recording/file/recording_writer.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::detail {

using EntryKind = RecordingEntry::Kind;
using Entries = std::vector<RecordingEntry>;

inline bool operator==(const RecordingEntry& a, const RecordingEntry& b) {
  return a.kind == b.kind && a.tick == b.tick && a.records == b.records;
}

inline void PrintTo(const RecordingEntry& entry, std::ostream* out) {
  *out << "{kind " << static_cast<int>(entry.kind) << ", tick " << entry.tick << ", "
       << entry.records.size() << " bytes " << entry.damage.message << '}';
}

/// Half noise and half repetition, so that zstd makes both raw and compressed blocks.
inline std::string sample_records(std::uint64_t seed, std::size_t size) {
  std::minstd_rand random{static_cast<unsigned>(seed) + 1};
  std::string records(size, 'x');
  for (std::size_t i = 0; i < size / 2; ++i) records[i] = static_cast<char>(random() >> 8);
  return records;
}

/// A snapshot, then `ticks` ticks with a keyframe after every tenth, then an ending.
inline Entries sample_match(std::uint64_t ticks, std::uint64_t first = 0) {
  Entries entries{{EntryKind::snapshot, first, sample_records(first, 80)}};
  for (std::uint64_t tick = first + 1; tick <= first + ticks; ++tick) {
    entries.push_back({EntryKind::tick, tick, sample_records(tick, tick % 7 * 9)});
    if ((tick - first) % 10 == 0) {
      entries.push_back({EntryKind::keyframe, tick, sample_records(tick, 80)});
    }
  }
  entries.push_back({EntryKind::ending, 0, "goodbye"});
  return entries;
}

inline void feed(RecordingWriter& writer, const RecordingEntry& entry) {
  if (entry.kind == EntryKind::tick) {
    writer.append(entry.tick, entry.records);
  } else if (entry.kind == EntryKind::ending) {
    writer.finish(entry.records);
  } else {
    const auto use =
        entry.kind == EntryKind::snapshot ? KeyframeUse::needed : KeyframeUse::skippable;
    writer.keyframe(entry.tick, use, entry.records.size(),
                    [records = entry.records](const RecordingWriter::Sink& sink) {
                      sink(records.substr(0, records.size() / 3));
                      sink(records.substr(records.size() / 3));
                    });
  }
}

inline Entries read_rest(RecordingReader& reader) {
  Entries entries;
  while (auto entry = reader.next()) entries.push_back(std::move(*entry));
  return entries;
}

/// Gives each test a folder of its own.
class RecordingFixture : public testing::Test {
 protected:
  /// Records the entries, four ticks to a frame, and returns the file's bytes.
  std::string record(const Entries& entries, const std::string& preamble = "preamble") const {
    {
      RecordingWriter writer{
          path,
          preamble,
          {.overwrite = true, .frame_ticks = 4, .frame_time = std::chrono::hours{1}}};
      for (const RecordingEntry& entry : entries) feed(writer, entry);
      EXPECT_EQ(writer.error(), std::nullopt);
    }
    return load(path);
  }

  static std::string load(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream{file, std::ios::binary}.rdbuf();
    return bytes.str();
  }

  void store(const std::string& bytes) const {
    std::filesystem::remove(path);  // Truncating instead makes ext4 flush on every close.
    std::ofstream{path, std::ios::binary} << bytes;
  }

  Entries read_all(bool all_keyframes = true) const {
    RecordingReader reader{path, {all_keyframes}};
    return read_rest(reader);
  }

  /// Why the reader refuses the file; empty if it does not.
  static std::string refusal(const std::filesystem::path& file) {
    try {
      const RecordingReader reader{file};
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  }

  test::ScratchFolder scratch;
  std::filesystem::path folder = scratch.path();
  std::filesystem::path path = folder / "match.rec";
};

}  // namespace tickwire::detail
