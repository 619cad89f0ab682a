#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include <tickwire/v1/schema.pb.h>

#include "sample_types.hpp"

namespace samples {
namespace {

class StockProtobuf : public testing::Test {
 protected:
  StockProtobuf() { std::filesystem::create_directories(folder_); }
  ~StockProtobuf() override { std::filesystem::remove_all(folder_); }

  void write(const char* name, const std::string& bytes) const {
    std::ofstream{folder_ / name, std::ios::binary} << bytes;
  }

  /// Returns what `command` prints, and expects it to succeed.
  std::string run(const std::string& command) const {
    const std::string line = "cd '" + folder_.string() + "' && " + command + " >output 2>&1";
    const int status = std::system(line.c_str());
    std::ostringstream output;
    output << std::ifstream{folder_ / "output"}.rdbuf();
    EXPECT_EQ(status, 0) << output.str();
    return output.str();
  }

 private:
  std::filesystem::path folder_ = std::filesystem::path{testing::TempDir()} /
                                  ("tickwire-schema-" + std::to_string(std::random_device{}()));
};

enum class Awkward { option = 3, Value = -1, alias = 3 };
BOOST_DESCRIBE_ENUM(Awkward, option, Value, alias)
enum class Wide : std::int64_t { far = INT64_MAX };
BOOST_DESCRIBE_ENUM(Wide, far)
struct Keywords {
  Awkward message{};
  Wide optional{};
  std::variant<int, int, bool> kind;
  std::array<int, 0> repeated{};
};
BOOST_DESCRIBE_STRUCT(Keywords, (), (message, optional, kind, repeated))

TEST_F(StockProtobuf, ProtocAcceptsTheTextAndReadsAMessageWithIt) {
  Schema schema{"my game 2"};
  schema.component<Everything>("Thing").precision(&Everything::x, 0.01);
  schema.component<Keywords>("3 é");
  schema.component<float>("float");
  schema.event<Point>("Thing");
  const Peer<Everything> peer{schema};
  EXPECT_THAT(peer.wire().proto_text(),
              HasSubstr("// In steps of 0.01.\n  optional sint64 x = 1;"));
  write("game.proto", peer.wire().proto_text());
  write("message", peer.encode(filled()));
  const std::string text =
      run("'" TICKWIRE_PROTOC "' --decode=my_game_2.Thing game.proto <message");
  EXPECT_THAT(text, testing::StartsWith("x: 150\nname: \"ann\"\nnumbers {\n  i8: -128\n"));
}

TEST_F(StockProtobuf, PythonReadsAndWritesAMessageWithTheDescriptors) {
  const Peer<Everything> peer;
  v1::Schema proto;
  peer.wire().to_proto(proto);
  write("descriptors", proto.descriptors());
  write("message", peer.encode(filled()));
  Everything expected = filled();
  expected.list.push_back(-128);
  expected.shape = "ann";
  const std::string name = proto.package() + "." + proto.messages(0).name();
  EXPECT_EQ(peer.decode(run("'" TICKWIRE_PYTHON "' '" TICKWIRE_SOURCE_DIR
                            "/tests/common/schema/edit_message.py' " +
                            name)),
            expected);
}

}  // namespace
}  // namespace samples
