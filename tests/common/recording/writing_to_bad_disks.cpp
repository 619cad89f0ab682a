#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <csignal>
#include <future>

#include "recording_fixture.hpp"

namespace tickwire::detail {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Optional;
using RecordingWrite = RecordingFixture;

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

// A file whose writes wait until the test lets them through.
class StalledDisk final : public RecordingOutput {
 public:
  StalledDisk(const std::filesystem::path& path, std::promise<void>& go)
      : file_(create_recording_file(path, false)), go_(go.get_future()) {}
  void write(std::string_view bytes) override {
    go_.wait();
    file_->write(bytes);
  }
  void close() override { file_->close(); }

  /// Expires when the writer's thread has let go of the disk.
  std::shared_ptr<int> alive = std::make_shared<int>();

 private:
  std::unique_ptr<RecordingOutput> file_;
  std::future<void> go_;
};

TEST_F(RecordingWrite, LeavesAnExistingFileAloneUnlessAskedToOverwrite) {
  store("precious");
  EXPECT_THAT([&] { RecordingWriter(path, ""); },
              testing::ThrowsMessage<Error>(HasSubstr("match.rec: already exists")));
  EXPECT_EQ(load(path), "precious");
  RecordingWriter{path, "new", {.overwrite = true}}.finish();
  EXPECT_EQ(RecordingReader{path}.preamble(), "new");
}

TEST_F(RecordingWrite, SaysWhyItCannotCreateTheFile) {
  EXPECT_THAT([&] { RecordingWriter(folder / "absent" / "a.rec", ""); },
              testing::ThrowsMessage<Error>(HasSubstr("a.rec: cannot record: No such file")));
  EXPECT_THAT([&] { RecordingWriter(folder, ""); },
              testing::ThrowsMessage<Error>(HasSubstr("is a directory")));
}

TEST_F(RecordingWrite, FindsTheNextFreeName) {
  EXPECT_EQ(next_free_name(path), path);
  store("");
  EXPECT_EQ(next_free_name(path), folder / "match-2.rec");
#ifndef _WIN32  // MinGW's library makes no links.
  std::filesystem::create_symlink(folder / "nowhere", folder / "match-2.rec");
  EXPECT_EQ(next_free_name(path), folder / "match-3.rec");
#endif
}

TEST_F(RecordingWrite, MakesKeyframesOnItsOwnThread) {
  RecordingWriter writer{path, ""};
  std::thread::id producer = std::this_thread::get_id();
  writer.keyframe(0, KeyframeUse::needed, 0,
                  [&](const auto&) { producer = std::this_thread::get_id(); });
  writer.finish();
  EXPECT_NE(producer, std::this_thread::get_id());
}

TEST_F(RecordingWrite, AKeyframeThatThrowsStopsItAndKeepsWhatCameBefore) {
  RecordingWriter writer{path, ""};
  writer.append(1, "one");
  writer.keyframe(1, KeyframeUse::skippable, 0, [](const RecordingWriter::Sink& sink) {
    sink("half");
    throw Error{"no luck"};
  });
  writer.finish();
  EXPECT_EQ(writer.error(), path.string() + ": recording stopped: no luck");
  EXPECT_EQ(read_all(), (Entries{{EntryKind::tick, 1, "one"}}));
}

TEST_F(RecordingWrite, WithoutFinishItKeepsEveryTickAndReadsAsCut) {
  Entries match = sample_match(15);
  match.pop_back();
  record(match);
  EXPECT_EQ(read_all(), match);
  EXPECT_FALSE(RecordingReader{path}.complete());
}

#ifndef _WIN32  // These need /dev/full and a limit on file size.
TEST_F(RecordingWrite, AFullDiskStopsTheRecordingAndNotItsOwner) {
  RecordingWriter writer{"/dev/full", "preamble", {.overwrite = true}};
  writer.append(1, "one");
  ASSERT_TRUE(eventually([&] { return writer.error().has_value(); }));
  writer.append(2, "two");
  EXPECT_EQ(writer.backlog(), 0U);
  writer.finish();
  EXPECT_EQ(writer.error(), "/dev/full: recording stopped: No space left on device");
}

TEST_F(RecordingWrite, ADiskThatFillsMidwayLeavesAFileThatPlays) {
  const Entries match = sample_match(500);
  const auto record_under_quota = [&] {
    const rlimit quota{4000, 4000};
    setrlimit(RLIMIT_FSIZE, &quota);
    RecordingWriter writer{path, ""};
    for (const RecordingEntry& entry : match) feed(writer, entry);
    std::fputs(writer.error().value_or("").c_str(), stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(record_under_quota(), testing::ExitedWithCode(0), "stopped: File too large");
  const Entries entries = read_all();
  EXPECT_GT(entries.size(), 30U);
  EXPECT_TRUE(std::equal(entries.begin(), entries.end(), match.begin()));
}
#endif

TEST_F(RecordingWrite, ASlowDiskBlocksNobodyAndStopsTheRecordingAtTheCap) {
  std::promise<void> go;
  RecordingWriter writer{
      std::make_unique<StalledDisk>(path, go), "slow", "", {.max_backlog = 9500}};
  for (std::uint64_t tick = 1; tick <= 100; ++tick) writer.append(tick, std::string(1000, 'x'));
  EXPECT_THAT(writer.error(), Optional(HasSubstr("slow: recording stopped: the disk is too slow")));
  EXPECT_GT(writer.backlog(), 9500U);
  EXPECT_LT(writer.backlog(), 11'000U);
  go.set_value();
  writer.finish();
  EXPECT_GE(read_all().size(), 9U) << "what was accepted is still written";
  EXPECT_FALSE(RecordingReader{path}.complete());
}

TEST_F(RecordingWrite, OneKeyframePastTheCapDoesNotStopIt) {
  std::promise<void> go;
  RecordingWriter writer{
      std::make_unique<StalledDisk>(path, go), "slow", "", {.max_backlog = 1000}};
  feed(writer, {EntryKind::snapshot, 0, std::string(5000, 'x')});
  writer.append(1, "one");
  EXPECT_GT(writer.backlog(), 5000U);
  go.set_value();
  EXPECT_TRUE(eventually([&] { return writer.backlog() == 0; }));
  writer.finish();
  EXPECT_EQ(writer.error(), std::nullopt);
}

TEST_F(RecordingWrite, FinishGivesUpOnADiskThatHangs) {
  std::promise<void> go;
  auto disk = std::make_unique<StalledDisk>(path, go);
  const std::weak_ptr<int> alive = disk->alive;
  {
    RecordingWriter writer{std::move(disk), "hung", "", {.finish_timeout = 1ms}};
    writer.finish();
    EXPECT_THAT(writer.error(), Optional(HasSubstr("has not taken the end of the recording")));
  }
  go.set_value();
  EXPECT_TRUE(eventually([&] { return alive.expired(); }));
}

#ifndef _WIN32  // This needs fork.
TEST_F(RecordingWrite, TicksReachTheDiskWhileTheGameIsPausedAndOutliveAKill) {
  static_assert(RecordingWriterOptions{}.frame_time <= 500ms);
  Entries match = sample_match(47);
  match.pop_back();
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(120);
    RecordingWriter writer{path, "preamble"};
    for (const RecordingEntry& entry : match) feed(writer, entry);
    while (true) pause();
  }
  EXPECT_TRUE(eventually([&] { return refusal(path).empty() && read_all() == match; }));
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);

  RecordingReader reader{path};
  EXPECT_FALSE(reader.complete());
  EXPECT_EQ(reader.summary().last_tick, 47U);
  EXPECT_EQ(reader.seek(47), 40U);
}
#endif

}  // namespace
}  // namespace tickwire::detail
