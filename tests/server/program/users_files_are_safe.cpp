#include <filesystem>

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

}  // namespace
}  // namespace tickwire::test
