#include <boost/algorithm/hex.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include <tickwire/v1/schema.pb.h>
#include <tickwire/random.hpp>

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

struct Piece {
  Point at;
  std::optional<Point> aim;
  std::variant<int, Point, Tree> choice;
  std::vector<Point> path;
  std::string name;
  bool operator==(const Piece&) const = default;
};
BOOST_DESCRIBE_STRUCT(Piece, (), (at, aim, choice, path, name))
struct Pieces {
  Point place;
  Piece inner;
  bool operator==(const Pieces&) const = default;
};
BOOST_DESCRIBE_STRUCT(Pieces, (), (place, inner))

Pieces random_pieces(Random& random) {
  const auto number = [&] { return static_cast<int>(random() % 3); };
  const auto point = [&] {
    return Point{static_cast<float>(number()), static_cast<float>(number())};
  };
  const decltype(Piece::choice) choices[] = {number(), point(), Tree{number(), {{number(), {}}}}};
  Pieces made{point(), {.at = point(), .choice = choices[number()], .path = {point()}}};
  if (number() > 0) made.inner.aim = point();
  made.inner.name.assign(random() % 3, 'n');
  return made;
}

TEST_F(StockProtobuf, AMessageThatOccursTwiceIsMergedAsPythonMergesIt) {
  const Peer<Pieces> peer;
  Random random{22};
  std::vector<std::string> messages(300);
  std::string lines;
  for (std::string& message : messages) {
    for (auto left = 2 + (random() % 3); left > 0; --left)
      message += peer.encode(random_pieces(random));
    lines += boost::algorithm::hex(message) + '\n';
  }
  v1::Schema proto;
  peer.wire().to_proto(proto);
  write("descriptors", proto.descriptors());
  write("lines", lines);
  std::istringstream answers{run("'" TICKWIRE_PYTHON "' '" TICKWIRE_SOURCE_DIR
                                 "/tests/common/schema/merge_messages.py' " +
                                 proto.package() + "." + proto.messages(0).name())};
  for (const std::string& message : messages) {
    std::string line;
    ASSERT_TRUE(std::getline(answers, line));
    const Pieces expected = peer.decode(boost::algorithm::unhex(line));
    ASSERT_EQ(peer.decode(message), expected) << line;
    std::string json;
    peer.wire().to_json(0, message, json);
    ASSERT_EQ(json, peer.json(expected));
    std::vector<std::int64_t> lanes(peer.lanes(expected).size());
    std::string rest;
    peer.wire().split(0, message, lanes.data(), rest);
    ASSERT_EQ(lanes, peer.lanes(expected));
  }
}

TEST(AMessageThatOccursTwice, IsCheckedInBothPlaces) {
  const Peer<Pieces> peer;
  const std::string bytes = peer.encode({.place = {NAN, 0}}) + peer.encode({.place = {0, 1}});
  EXPECT_THAT(error_of([&] { peer.wire().check_values(0, bytes); }), HasSubstr("not finite"));
}

}  // namespace
}  // namespace samples
