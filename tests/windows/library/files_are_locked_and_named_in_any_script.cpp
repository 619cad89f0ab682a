#include <gmock/gmock.h>

#include <fstream>
#include <tickwire/save.hpp>
#include <tickwire/token.hpp>

#include "platform/utf8_path.hpp"
#include "recording/file/recording_output.hpp"
#include "recording/save/save_slot.hpp"
#include "schema/wire/read_file.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::detail {
namespace {

class WindowsFiles : public testing::Test {
 protected:
  static auto refuses_with(const std::string& text) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
  }

  test::ScratchFolder folder;
  std::filesystem::path file = folder.path() / L"Zo\u00eb \u4e16\u754c \U0001F3F9";
  const std::string name = "Zoë 世界 🏹";
};

TEST_F(WindowsFiles, ANameIsUtf8) {
  EXPECT_EQ(path_from_utf8(name), file.filename());
  EXPECT_EQ(utf8_of(file.filename()), name);
  EXPECT_THAT([] { path_from_utf8("Zo\xeb.save"); }, refuses_with("must be UTF-8"));
}

TEST_F(WindowsFiles, ASaveIsWrittenReplacedAndLoaded) {
  Schema schema{"pond"};
  schema.component<int>("int");
  Registry world;
  for (const int value : {1, 2}) {
    world["frog"].set(int{value});
    save_registry(world, schema, file);
  }
  Registry loaded;
  load_registry(loaded, schema, file);
  EXPECT_EQ(loaded["frog"].get<int>(), 2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder.path()}, {}), 1);
}

TEST_F(WindowsFiles, ErrorsNameThemInUtf8) {
  Registry world;
  EXPECT_THAT([&] { load_registry(world, Schema{"pond"}, file); },
              refuses_with(name + ": cannot read it: No such file"));
  std::ofstream{file} << "short";
  EXPECT_THAT([&] { AuthKey::from_file(file); }, refuses_with(name + ": "));
}

TEST_F(WindowsFiles, ARecordingKeepsOutWritersButNotReaders) {
  const auto first = create_recording_file(file, false);
  first->write("a\nb\x1a");
  EXPECT_THAT([&] { create_recording_file(file, true); }, refuses_with("is recording to it"));
  EXPECT_THAT([&] { require_nobody_records(file); }, refuses_with("is recording to it"));
  EXPECT_EQ(read_file(file), "a\nb\x1a");

  first->close();
  create_recording_file(file, true)->write("c");
  EXPECT_EQ(read_file(file), "c");
}

TEST_F(WindowsFiles, ASlotHasOneHolderAndLeavesNothingBehind) {
  {
    const SaveSlot slot{file};
    EXPECT_TRUE(is_save_of_running_room(file));
    EXPECT_THAT([&] { SaveSlot{file}; }, refuses_with("a running room has it"));
  }
  EXPECT_FALSE(is_save_of_running_room(file));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder.path()}, {}), 0);
}

}  // namespace
}  // namespace tickwire::detail
