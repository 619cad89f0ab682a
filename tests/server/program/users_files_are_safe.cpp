#include <csignal>
#include <filesystem>
#include <tickwire/save.hpp>

#include "support/raw_client.hpp"
#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

class ServerFiles : public ServerProgramTest {
 protected:
  std::string state_from_scene(std::string_view scene) const {
    folder.write("scene.json", scene);
    Process server = start({"archery", "--scene", "scene.json", "--wait-for", "1", "--ticks", "0"});
    RawClient client{server.read_address()};
    client.say_hello();
    client.read_to_end();
    return client.state();
  }
};

TEST_F(ServerFiles, ASceneLoadsAsPeopleSaveIt) {
  const std::string clean = state_from_scene(
      R"({"entities": [{"uid": "d0", "components": {"Health": {"amount": 50}}}]})");
  EXPECT_THAT(clean, HasSubstr("50"));
  EXPECT_EQ(state_from_scene("\xEF\xBB\xBF// A dummy.\r\n{\"entities\": [\r\n"
                             "  {\"uid\": \"d0\", /* weak */ \"components\": {\r\n"
                             "    \"Health\": {\"amount\": 50.0,},},},\r\n],}\r\n"),
            clean);
}

TEST_F(ServerFiles, AFaultySceneIsRefusedByLineOrEntityBeforeAnyFileIsTouched) {
  const auto scene = [](const std::string& components) {
    return R"({"entities": [{"uid": "a0", "components": )" + components + "}]}";
  };
  const std::vector<std::pair<std::string, Words>> cases{
      {scene(R"({"Colider": {}})"), {"scene.json", "\"a0\"", "\"Colider\"", "Collider"}},
      {scene(R"({"Collider": {"radios": 1}})"), {"\"a0\"", "\"radios\"", "radius"}},
      {scene(R"({"Health": {"amount": 1.5}})"), {"\"a0\"", "amount"}},
      {"{\n\"entities\": [\n}", {"scene.json", "line 3"}},
      {"", {"scene.json"}},
  };
  folder.write("old", "precious");
  for (const auto& [text, parts] : cases) {
    SCOPED_TRACE(text);
    folder.write("scene.json", text);
    expect_refusal(host({"archery", "--scene", "scene.json", "--record", "old", "--overwrite",
                         "--save", "new"}),
                   1, parts);
  }
  expect_refusal(host({"archery", "--scene", "absent.json"}), 1, {"absent.json"});
  EXPECT_EQ(folder.read("old"), "precious");
  EXPECT_FALSE(std::filesystem::exists(folder / "new"));
}

TEST_F(ServerFiles, AnExistingRecordingIsKeptUnlessOverwritingIsAskedFor) {
  ASSERT_EQ(host({"archery", "--ticks", "1", "--record", "match"}).status, 0);
  const std::string first = folder.read("match");
  expect_refusal(host({"archery", "--ticks", "2", "--record", "match"}), 1, {"match", "exists"});
  EXPECT_EQ(folder.read("match"), first);
  EXPECT_EQ(host({"archery", "--ticks", "2", "--record", "match", "--overwrite"}).status, 0);
  EXPECT_NE(folder.read("match"), first);
}

TEST_F(ServerFiles, AMissingFolderIsReportedBeforeTheGameStarts) {
  expect_refusal(host({"archery", "--record", "absent/match"}), 1, {"absent/match"});
  expect_refusal(host({"archery", "--save", "absent/world"}), 1, {"absent/world"});
  expect_refusal(host({"archery", "--record", "./", "--save", "world"}), 1, {"is a directory"});
}

TEST_F(ServerFiles, ASaveThatCannotBeOpenedIsRefusedAndLeftUntouched) {
  ASSERT_EQ(host({"orbits", "--ticks", "1", "--save", "world", "--record", "match"}).status, 0);
  const std::string whole = folder.read("world");
  std::string corrupted = whole;
  corrupted[whole.size() / 2] ^= 0x10;
  std::string newer = whole;
  const std::string_view signature = "tickwire save";
  ++newer[whole.find(signature) + signature.size()];

  const std::vector<std::pair<std::string, std::string>> cases{
      {whole.substr(0, whole.size() - 9), "truncated"},
      {corrupted, "corrupted"},
      {newer, "newer"},
      {"", "empty"},
      {"a shopping list", "not a Tickwire save"},
      {folder.read("match"), "a recording"},
  };
  for (const auto& [bytes, cause] : cases) {
    folder.write("world", bytes);
    expect_refusal(host({"orbits", "--ticks", "5", "--save", "world"}), 1, {"world", cause});
    EXPECT_EQ(folder.read("world"), bytes);
  }
  folder.write("world", whole);
  expect_refusal(host({"archery", "--ticks", "5", "--save", "world"}), 1, {"world", "orbits"});
  EXPECT_EQ(folder.read("world"), whole);
}

TEST_F(ServerFiles, ASaveWinsOverTheSceneAndItsRecordingTakesTheNextName) {
  ASSERT_EQ(host({"archery", "--ticks", "2", "--save", "world", "--record", "match.rec"}).status,
            0);
  const std::string first = folder.read("match.rec");
  const Finished resumed = host({"archery", "--ticks", "4", "--save", "world", "--record",
                                 "match.rec", "--scene", folder.write("scene.json", "{}")});
  EXPECT_EQ(resumed.status, 0);
  EXPECT_THAT(resumed.err, HasSubstr("resuming world at tick 2"));
  EXPECT_THAT(resumed.err, HasSubstr("scene"));
  EXPECT_THAT(resumed.err, testing::ContainsRegex("recording to match.[0-9]+\\.rec"));
  EXPECT_EQ(folder.read("match.rec"), first);
}

TEST_F(ServerFiles, ACrashBeforeTheFirstSaveBlocksNoRestartAndItsRecordingStays) {
  const Words words{"archery", "--record", "match", "--save", "world"};
  Process crashed = start(words);
  crashed.read_address();
  crashed.signal(SIGKILL);
  crashed.wait();
  const std::string recording = folder.read("match");

  Process again = start(words);
  again.read_address();
  again.signal(SIGTERM);
  EXPECT_EQ(again.wait().status, 0);
  EXPECT_EQ(folder.read("match"), recording);
  Words names;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    names.push_back(file.path().filename());
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("match", "match-2", "world"));
}

TEST_F(ServerFiles, NobodyElseCanWriteARunningRoomsSave) {
  ASSERT_EQ(host({"archery", "--ticks", "1", "--record", "old"}).status, 0);
  Process first = start({"archery", "--save", "world", "--save-interval", "0.01"});
  first.read_address();
  std::filesystem::create_directory_symlink(".", folder / "here");
  for (const char* path : {"world", "here/world"}) {
    expect_refusal(host({"archery", "--ticks", "1", "--save", path, "--record", "second"}), 1,
                   {path, "a running room"});
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "second"));
  expect_refusal(run({TICKWIRE_SERVER, "verify", "old", "--save", "world", "--overwrite"}, options),
                 1, {"a running room"});
  expect_refusal(host({"archery", "--ticks", "1", "--record", "world", "--overwrite"}), 1,
                 {"a running room"});
  EXPECT_THROW(save_registry(Registry(), Schema{"archery"}, folder / "world"), Error);

  first.signal(SIGTERM);
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(host({"archery", "--ticks", "1", "--save", "world"}).status, 0);
}

TEST_F(ServerFiles, NobodyElseCanWriteARunningRoomsRecording) {
  Process first = start({"archery", "--record", "match", "--overwrite"});
  const std::string address = first.read_address();
  for (const Words& more : {Words{"--overwrite"}, Words{"--save", "world"}}) {
    Words words{"archery", "--ticks", "1", "--record", "match"};
    words.insert(words.end(), more.begin(), more.end());
    expect_refusal(host(words), 1, {"match", "is recording to it"});
  }
  EXPECT_THAT(
      run({TICKWIRE_CLIENT, "watch", address, "--ticks", "2", "--record", "match", "--overwrite"},
          options)
          .err,
      HasSubstr("is recording to it"));
  first.signal(SIGTERM);
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(run({TICKWIRE_SERVER, "verify", "match"}, options).status, 0);
}

TEST_F(ServerFiles, AClosedTerminalLosesNothing) {
  Process server = start({"archery", "--save", "world"});
  Process watcher{{TICKWIRE_CLIENT, "watch", server.read_address(), "--record", "seen"}, options};
  watcher.read_line();
  for (Process* process : {&watcher, &server}) {
    process->signal(SIGHUP);
    EXPECT_EQ(process->wait().status, 0);
  }
  EXPECT_THAT(host({"archery", "--ticks", "0", "--save", "world"}).err, HasSubstr("resuming"));
  EXPECT_EQ(run({TICKWIRE_CLIENT, "info", "seen"}, options).err, "");
}

TEST_F(ServerFiles, UnderNohupAClosedTerminalStopsNothing) {
  Process server{{"nohup", TICKWIRE_SERVER, "run", "archery"}, options};
  RawClient client{server.read_address()};
  client.say_hello();
  server.signal(SIGHUP);
  for (int tick = 0; tick < 10; ++tick) client.read_tick();
  server.signal(SIGTERM);
  client.read_to_end();
  EXPECT_THAT(server.wait().err, HasSubstr("stopping on SIGTERM"));
}

}  // namespace
}  // namespace tickwire::test
