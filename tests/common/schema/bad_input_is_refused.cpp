#include <cmath>
#include <random>

#include <tickwire/v1/schema.pb.h>

#include "sample_types.hpp"
#include "schema/wire/wire_format.hpp"

namespace samples {
namespace {

v1::Schema proto_of_everything() {
  v1::Schema proto;
  Peer<Everything>{}.wire().to_proto(proto);
  return proto;
}

void damage(std::string& bytes, std::mt19937& random) {
  char& byte = bytes[random() % bytes.size()];
  byte = static_cast<char>(random() % 2 == 0 ? random() : random() % 16);
}

TEST(BadInput, AMalformedMessageThrows) {
  const Peer<Numbers> peer;
  EXPECT_THAT(error_of([&] { peer.decode("\x20\x80"); }), HasSubstr("ends inside a number"));
  EXPECT_THAT(error_of([&] { peer.decode("\x7A\x05z"); }), HasSubstr("ends inside a field"));
  EXPECT_THAT(error_of([&] { peer.decode("\x25wxyz"); }), HasSubstr("wrong wire type"));
  EXPECT_THAT(error_of([&] { peer.decode("\x10\x80\x02"); }), HasSubstr("out of range for int8"));
  EXPECT_THAT(error_of([&] { peer.decode("\x28" + std::string(10, '\xFF')); }),
              HasSubstr("64 bits"));
  EXPECT_THAT(error_of([] { Peer<std::array<int, 1>>{}.decode("\x0A\x02\x01\x01"); }),
              HasSubstr("more than 1 items"));
}

TEST(BadInput, AnyValidProtobufEncodingIsRead) {
  EXPECT_THAT(Peer<std::vector<int>>{}.decode("\x08\x02\x78\x01\x0A\x02\x04\x06"),
              ElementsAre(1, 2, 3));
  EXPECT_EQ(Peer<Numbers>{}.decode("\x20\x02\x08\x05\x20\x04").i32, 2);
}

TEST(BadInput, DamagedMessagesThrowOrDecode) {
  const Peer<Everything> peer;
  const Decoder decoder{peer.wire(), 0, peer.local, 0};
  const std::string intact = peer.encode(filled());
  std::mt19937 random{1};
  int refused = 0;
  for (int round = 0; round < 500; ++round) {
    std::string bytes = intact;
    damage(bytes, random);
    Everything value;
    std::string json;
    const bool printed = error_of([&] { peer.wire().to_json(0, bytes, json); }) == "no error";
    const bool decoded = error_of([&] { decoder.decode(bytes, &value); }) == "no error";
    ASSERT_TRUE(printed || !decoded) << round;
    refused += decoded ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

// A struct of numbers has a reader of its own, which gives way if it meets an unknown field.
TEST(BadInput, AStructOfNumbersReadsTheSameBehindAnUnknownField) {
  const Peer<Numbers> peer;
  const auto outcome = [&](const std::string& bytes) {
    std::string canonical;
    const std::string error = error_of([&] { canonical = peer.encode(peer.decode(bytes)); });
    return std::tuple(canonical, error, error_of([&] { peer.wire().check_values(0, bytes); }));
  };
  Numbers endless = filled().numbers;
  endless.f32 = INFINITY;
  const std::array samples{peer.encode(filled().numbers), peer.encode({}), peer.encode(endless)};
  std::mt19937 random{1};
  int in_one_pass = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = samples.at(random() % samples.size());
    if (round % 10 != 0) damage(bytes, random);
    ASSERT_EQ(outcome(bytes), outcome("\x78\x01" + bytes)) << round;
    std::array<std::int64_t, max_lanes> lanes;
    error_of(
        [&] { in_one_pass += read_numbers_only(peer.wire(), 0, bytes, lanes.data()) ? 1 : 0; });
  }
  EXPECT_GT(in_one_pass, 1000);
  EXPECT_LT(in_one_pass, 2500);
}

struct Heavy {
  std::array<std::array<char, 1024>, 1024> cells;
};
BOOST_DESCRIBE_STRUCT(Heavy, (), (cells))
struct Light {};

TEST(BadInput, AFewBytesCannotTakeMuchMemory) {
  using Heavies = std::map<int, Heavy>;
  std::map<int, Light> sent;
  for (int i = 0; i < 1000; ++i) sent[i];
  EXPECT_THAT(error_of([&] { Peer<Heavies>{}.receive(Peer<decltype(sent)>{}, sent); }),
              HasSubstr("far more data than its size allows"));
}

TEST(BadInput, NumbersThatAreNotFiniteAreFoundAtAnyDepth) {
  const Peer<Everything> peer;
  Everything value = filled();
  EXPECT_TRUE(peer.wire().all_finite(0, peer.encode(value)));
  value.by_color[Color::red] = {1, std::nan("")};
  EXPECT_FALSE(peer.wire().all_finite(0, peer.encode(value)));
  EXPECT_EQ(error_of([&] { peer.wire().check_values(0, peer.encode(value)); }),
            R"(field "by_color.value": the number is not finite)");
}

TEST(BadInput, ACommandCannotHoldAnUnnamedEnumerator) {
  const Peer<Numbers> peer;
  EXPECT_EQ(error_of([&] { peer.wire().check_values(0, "\x48\x07"); }),
            R"(field "color": 7 is not an enumerator of Color)");
}

TEST(BadInput, InventedCommandsAreAcceptableAndRepeatable) {
  const Peer<Numbers> peer;
  const std::array entities{EntityId{4}, EntityId{9}};
  std::set<std::string> distinct;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::string bytes = peer.wire().random_message(0, seed, entities);
    EXPECT_EQ(bytes, peer.wire().random_message(0, seed, entities));
    EXPECT_NO_THROW(peer.wire().check_values(0, bytes));
    EXPECT_THAT(entities, testing::Contains(peer.decode(bytes).target));
    distinct.insert(bytes);
  }
  EXPECT_EQ(distinct.size(), 20U);
}

TEST(BadInput, AnImpossibleSchemaIsRefused) {
  const auto error_with = [](auto change) {
    v1::Schema proto = proto_of_everything();
    change(proto, *proto.mutable_messages(0)->mutable_fields(3));
    return error_of([&] { WireSchema::from_proto(proto); });
  };
  using Field = v1::FieldType;
  EXPECT_EQ(error_with([](v1::Schema&, Field&) {}), "no error");
  EXPECT_THAT(error_with([](v1::Schema&, Field& f) { f.set_target(999); }),
              HasSubstr("impossible type"));
  EXPECT_THAT(error_with([](v1::Schema&, Field& f) { f.set_target(0); }), HasSubstr("nested more"));
  EXPECT_THAT(error_with([](v1::Schema&, Field& f) { f.set_name("\x1B[2J"); }),
              HasSubstr("printable"));
  EXPECT_THAT(error_with([](v1::Schema&, Field& f) { f.set_precision(-1); }),
              HasSubstr("precision"));
  EXPECT_THAT(error_with([](v1::Schema&, Field& f) {
                f.set_shape(Field::SHAPE_ARRAY);
                f.set_length(UINT32_MAX);
              }),
              HasSubstr("more than 16777216 numbers"));
  EXPECT_THAT(error_with([](v1::Schema& s, Field&) { s.mutable_types(0)->add_lane_fields(3); }),
              HasSubstr("not its flat fields"));
}

TEST(BadInput, ADamagedSchemaIsRefusedOrUsable) {
  v1::Schema proto = proto_of_everything();
  proto.clear_descriptors();
  const std::string intact = proto.SerializeAsString();
  const Peer<Everything> peer;
  std::mt19937 random{2};
  int usable = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = intact;
    char& byte = bytes[random() % bytes.size()];
    if (static_cast<unsigned char>(byte) >= 16) continue;
    byte = static_cast<char>(random() % 16);
    WireSchema remote;
    if (!proto.ParseFromString(bytes) ||
        error_of([&] { remote = WireSchema::from_proto(proto); }) != "no error") {
      continue;
    }
    ++usable;
    const std::string message = remote.random_message(0, 1, {});
    std::string json;
    EXPECT_NO_THROW(remote.to_json(0, message, json));
    EXPECT_NO_THROW(remote.proto_text());
    Everything value;
    error_of([&] { Decoder{remote, 0, peer.local, 0}.decode(message, &value); });
  }
  EXPECT_GT(usable, 5);
}

}  // namespace
}  // namespace samples
