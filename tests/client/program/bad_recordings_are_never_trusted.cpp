#include <csignal>
#include <tickwire/replay.hpp>

#include "games/witness.hpp"
#include "recording/file/recording_file.hpp"
#include "recording/file/recording_records.hpp"
#include "replication/codec/framing.hpp"
#include "support/programs.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class BadRecording : public testing::Test {
 protected:
  // A copy whose container is sound, with the records of one tick and the header changed.
  std::string rewritten(std::uint64_t tick, const std::function<void(v1::Tick&)>& change,
                        std::uint32_t version = detail::records_version) const {
    const detail::RecordingFile file(path_);
    v1::RecordingHeader header = file.header();
    header.set_version(version);
    detail::RecordingReader reader(path_, {.all_keyframes = true});
    detail::RecordingWriter writer(folder_ / "new.rec",
                                   detail::recording_preamble(header, file.welcome()),
                                   {.overwrite = true});
    using Kind = detail::RecordingEntry::Kind;
    while (auto entry = reader.next()) {
      std::string records;
      for (const std::string_view body : detail::split_frames(entry->records)) {
        v1::Record record;
        detail::parse_frame(body, record);
        if (record.has_compact()) {
          const std::string compact = record.compact();
          record.mutable_tick()->set_compact(compact);
        }
        if (entry->tick == tick && record.has_tick()) change(*record.mutable_tick());
        records += detail::frame_of(record);
      }
      if (entry->kind == Kind::tick) {
        writer.append(entry->tick, records);
      } else if (entry->kind == Kind::ending) {
        writer.finish(records);
      } else {
        using Use = detail::KeyframeUse;
        writer.keyframe(entry->tick, entry->kind == Kind::snapshot ? Use::needed : Use::skippable,
                        0, [records](const auto& sink) { sink(records); });
      }
    }
    return folder_ / "new.rec";
  }

  ScratchFolder folder_;
  Schema schema_ = quarry::simulation().schema;
  std::string path_ = quarry::record(folder_ / "room.rec", 60);
  std::vector<Witness::Seen> whole_ = play_through(path_);
};

TEST(CutRecording, AtAnyBytePlaysToItsLastWholeTickAndSaysSo) {
  const ScratchFolder folder;
  Schema schema{"count"};
  schema.component<int>("int");
  const auto set_up = [](Room& room) {
    room.systems().add("count",
                       [&room] { room.registry()["n"].set(static_cast<int>(room.tick())); });
  };
  Harness(schema, set_up, {.tick_rate = 0.5, .last_tick = 7, .record = folder / "whole.rec"})
      .tick(7);
  const std::string bytes = folder.read("whole.rec");
  std::optional<std::uint64_t> reached;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const std::string path = folder.write("cut.rec", bytes.substr(0, size));
    std::optional<Replay> replay;
    try {
      replay.emplace(schema, path);
    } catch (const Error& error) {
      ASSERT_FALSE(reached) << size << ": " << error.what();
      ASSERT_THAT(error.what(), HasSubstr(size == 0 ? "is empty" : "cut short"));
      continue;
    }
    while (replay->step()) {
      int sum = 0;
      replay->registry().each([&](const int& count) { sum += count; });
      ASSERT_EQ(sum, replay->tick());
    }
    ASSERT_THAT(replay->tick() - reached.value_or(0), testing::AnyOf(0, 1));
    reached = replay->tick();
    ASSERT_THAT(replay->problems(), ElementsAre(testing::EndsWith("its last whole tick is " +
                                                                  std::to_string(*reached))));
  }
  EXPECT_EQ(reached, 7);
}

TEST_F(BadRecording, EveryToolTakesACutFileAndSaysSo) {
  const std::string bytes = folder_.read("room.rec");
  const std::string cut = folder_.write("cut.rec", bytes.substr(0, bytes.size() * 3 / 4));
  const std::uint64_t last = play_through(cut).back().tick;
  ASSERT_LT(last, 60);
  const std::string notice = "its last whole tick is " + std::to_string(last);
  for (const char* command : {"replay", "state", "info"}) {
    const Finished program = run(client({command, cut}));
    EXPECT_EQ(program.status, 0) << command;
    EXPECT_THAT(program.out + program.err, HasSubstr(notice));
  }
  EXPECT_EQ(run(client({"state", cut})).out,
            run(client({"state", path_, "--tick", std::to_string(last)})).out);
  EXPECT_TRUE(failed_with(run(client({"state", cut, "--tick", "60"})), 1, "cut short"));
  const Verification verified = verify(quarry::simulation(), cut);
  EXPECT_TRUE(verified) << verified;
  EXPECT_THAT(verified.notes, ElementsAre(HasSubstr(notice)));
}

TEST_F(BadRecording, DamageIsReportedWithItsTicksAndPlayGoesOnFromTheNextKeyframe) {
  const std::string damaged = damage_tick(folder_, "room.rec", 9);
  for (const std::string player : {"", "ann"}) {
    const std::vector<Witness::Seen> expected = play_through(path_, player);
    Replay replay(schema_, damaged, {player});
    const Witness witness(replay);
    replay.advance(std::chrono::hours(1));
    EXPECT_THAT(replay.problems(), ElementsAre(HasSubstr("to 40 are damaged")));
    EXPECT_EQ(replay.tick(), expected.back().tick);
    for (const Witness::Seen& seen : witness.ticks) {
      EXPECT_TRUE(seen.tick < 9 || seen.tick >= 40);
      const auto same = std::ranges::find(expected, seen.tick, &Witness::Seen::tick);
      ASSERT_NE(same, expected.end());
      EXPECT_EQ(seen.facts, same->facts);
    }
  }
  const Finished replayed = run(client({"replay", damaged, "--json"}));
  EXPECT_TRUE(failed_with(replayed, 1, "to 40 are damaged"));
  EXPECT_EQ(json_lines(replayed.out).back().at("tick"), 60);
  const Finished from = run(client({"replay", damaged, "--json", "--from", "20"}));
  EXPECT_TRUE(failed_with(from, 1, "to 40 are damaged"));
  EXPECT_EQ(json_lines(from.out).front().at("tick"), 40);
  EXPECT_TRUE(failed_with(run(client({"state", damaged, "--tick", "20"})), 1, "are damaged"));
  const Finished info = run(client({"info", damaged, "--json"}));
  EXPECT_EQ(info.status, 1);
  EXPECT_EQ(Json::parse(info.out).at("damage").at(0).at("resumes_at"), 40);
  EXPECT_EQ(run(client({"diff", damaged, damaged})).status, 1);
}

TEST_F(BadRecording, AWrongByteAnywhereNeverShowsAWrongTick) {
  const std::string bytes = folder_.read("room.rec");
  Random random(5);
  for (int round = 0; round < 25; ++round) {
    std::string wrong = bytes;
    wrong[random.integer<std::size_t>(0, bytes.size() - 1)] ^= 0x04;
    std::optional<Replay> replay;
    const std::string refusal =
        error_of([&] { return &replay.emplace(schema_, folder_.write("wrong.rec", wrong)); });
    if (!replay) {
      EXPECT_THAT(refusal, HasSubstr("wrong.rec: "));
      continue;
    }
    const Witness witness(*replay);
    replay->advance(std::chrono::hours(1));
    for (const auto& seen : witness.ticks) ASSERT_EQ(seen.facts, whole_.at(seen.tick).facts);
    EXPECT_TRUE(witness.ticks == whole_ || !replay->problems().empty());
  }
}

TEST_F(BadRecording, ATickThatPassesItsChecksumAndMakesNoSenseIsDamageToo) {
  const std::vector<std::function<void(v1::Tick&)>> changes{
      [](v1::Tick& tick) { tick.add_sections()->add_destroyed(999); },
      [](v1::Tick& tick) { tick.add_sections()->set_checksum(1); },
      [](v1::Tick& tick) { tick.add_events()->set_type(999); },
      [](v1::Tick& tick) { tick.set_more(true); }, [](v1::Tick& tick) { tick.set_tick(3); }};
  for (const auto& change : changes) {
    Replay replay(schema_, rewritten(9, change));
    const Witness witness(replay);
    replay.advance(std::chrono::hours(1));
    EXPECT_THAT(replay.problems(), ElementsAre(HasSubstr("tick 9 is not valid")));
    EXPECT_EQ(witness.ticks.size(), 9 + 21);
    for (const auto& seen : witness.ticks) ASSERT_EQ(seen.facts, whole_.at(seen.tick).facts);

    EXPECT_THROW(replay.seek(20), Error);
    EXPECT_EQ(replay.tick(), 60);
    replay.seek(40);
    EXPECT_EQ(witness.ticks.back().facts, whole_.at(40).facts);
    replay.seek(8);
    EXPECT_EQ(witness.ticks.back(), whole_.at(8));
  }
  const std::string last = rewritten(55, changes.front());
  for (const Words& words : {Words{"replay", last}, {"state", last}, {"info", last}}) {
    const Finished program = run(client(words));
    EXPECT_EQ(program.status, 1);
    EXPECT_THAT(program.out + program.err, HasSubstr("tick 55 is not valid"));
  }
}

TEST_F(BadRecording, AFileOfAnotherKindOrANewerVersionIsRefusedByName) {
  ASSERT_TRUE(verify(quarry::simulation(), path_, {.save = folder_ / "room.save"}));
  const std::map<std::string, std::string> causes{
      {folder_ / "missing.rec", "missing.rec: no such file"},
      {folder_.path().string(), "is a directory"},
      {folder_.write("scene.json", R"({"entities": []})"), "is not a Tickwire recording"},
      {folder_ / "room.save", "is a save, not a recording"},
      {rewritten(0, [](v1::Tick&) {}, 3), "format version 3"}};
  for (const auto& [file, cause] : causes) {
    for (const char* command : {"replay", "state", "schema", "info"}) {
      // These two read saves too.
      if (file.ends_with(".save") && std::set<std::string>{"state", "info"}.contains(command))
        continue;
      EXPECT_TRUE(failed_with(run(client({command, file})), 1, cause)) << command;
    }
    EXPECT_TRUE(failed_with(run(client({"diff", path_, file})), 1, cause));
    EXPECT_TRUE(failed_with(run({TICKWIRE_SERVER, "verify", file}), 1, cause));
    EXPECT_TRUE(failed_with(
        run({TICKWIRE_SERVER, "replay", file, "--listen", "127.0.0.1:0", "--http", "off"}), 1,
        cause));
  }
}

TEST(KilledServer, LosesOneSecondAtMostAndItsFileCanBeReadMeanwhile) {
  const ScratchFolder folder;
  const std::string path = folder / "room.rec";
  StockServer server({"orbits", "--record", path});
  Process watch(client({"watch", server.address, "--json", "--reconnect-for", "0"}));
  while (Json::parse(watch.read_line()).at("tick") < 100) {
  }
  const Finished meanwhile = run(client({"replay", path, "--json"}));
  EXPECT_TRUE(failed_with(meanwhile, 0, "is still being written"));
  server.process.signal(SIGKILL);
  const std::uint64_t seen = json_lines(watch.wait().out).back().at("tick");

  const Json info = Json::parse(run(client({"info", path, "--json"})).out);
  EXPECT_GE(info.at("last_tick").get<std::uint64_t>() + 60, seen);
  EXPECT_EQ(info.at("cut_short"), true);
  EXPECT_EQ(info.at("damage"), Json::array());
  EXPECT_EQ(run({TICKWIRE_SERVER, "verify", path}).status, 0);
}

// The program, on a disk that has room for 16 KiB.
Words on_a_small_disk(Words words) {
  words.insert(words.begin(), {"bash", "-c", R"(ulimit -f 16 && exec "$@")", "bash"});
  return words;
}

TEST(FullDisk, StopsTheRecordingNotTheGameAndShowsInTheStatus) {
  const ScratchFolder folder;
  Process server(on_a_small_disk({TICKWIRE_SERVER, "run", "orbits", "--listen", "127.0.0.1:0",
                                  "--http", "off", "--fast", "--wait-for", "2", "--ticks", "900",
                                  "--record", folder / "room.rec"}));
  const std::string address = server.read_address();
  Process recorder(on_a_small_disk(client({"watch", address, "--record", folder / "seen.rec"})));
  const Finished watched = run(client({"watch", address, "--json"}));
  EXPECT_EQ(watched.status, 0);
  EXPECT_EQ(json_lines(watched.out).back().at("tick"), 900);
  for (Process* program : {&server, &recorder}) {
    const Finished finished = program->wait();
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, HasSubstr(".rec: recording stopped"));
  }
  for (const char* name : {"room.rec", "seen.rec"}) {
    EXPECT_TRUE(failed_with(run(client({"replay", folder / name})), 0, "cut short"));
  }
}

}  // namespace
}  // namespace tickwire::test
