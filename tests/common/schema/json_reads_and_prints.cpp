#include <cmath>

#include <nlohmann/json.hpp>

#include <tickwire/v1/key.pb.h>

#include "sample_types.hpp"
#include "schema/json/json_input.hpp"
#include "schema/wire/key_codec.hpp"

namespace samples {
namespace {

template <class T>
T read_json(std::string_view text, const JsonContext& context = {}) {
  const Peer<T> peer;
  return peer.decode(peer.wire().from_json(0, parse_json(text), context));
}

template <class T>
std::string json_error(std::string_view text) {
  return error_of([&] { read_json<T>(text); });
}

TEST(Json, ShowsEveryKindOfFieldAndReadsItBack) {
  const Peer<Everything> peer;
  const std::string text = peer.json(filled());
  EXPECT_EQ(text,
            R"({"x": 1.5, "y": 0, "name": "ann", "numbers": {"flag": false, "i8": -128, )"
            R"("u16": 65535, "i32": 0, "i64": "-9223372036854775808", )"
            R"("u64": "18446744073709551615", "f32": 0.1, "f64": 1e+300, "color": "red", )"
            R"("flags": 6, "target": 4294967301}, "ends": [{"x": 0, "y": 0}, {"x": 3, "y": 4}], )"
            R"("list": [0, -1, 300], "bits": [true, false], "table": [[], ["", "b"]], "maybe": 0, )"
            R"("twice": {"value": null}, "counts": {"": 0, "a": 1, "b": 2}, )"
            R"("by_color": {"blue": [0.25]}, "by_place": [[{"x": 1, "y": 2}, 9]], )"
            R"("shape": {"int32": 0}, "tree": {"value": 1, "children": [{"value": 2, )"
            R"("children": [{"value": 0, "children": []}]}]}, "described": {"x": 5, "y": 6}, )"
            R"("adapted": [7, 8, 9], "times": [60]})");
  EXPECT_EQ(peer.wire().from_json(0, parse_json(text)), peer.encode(filled()));
}

TEST(Json, RandomMessagesReadBackToTheSameBytes) {
  const Peer<Everything> peer;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const std::string bytes = peer.wire().random_message(0, seed, {});
    std::string text;
    peer.wire().to_json(0, bytes, text);
    ASSERT_EQ(peer.wire().from_json(0, parse_json(text)), bytes) << text;
  }
}

TEST(Json, NumbersAreShortAndExact) {
  const std::vector<double> doubles{250,      100000,    -0.0,        5e-324, 0.30000000000000004,
                                    HUGE_VAL, -HUGE_VAL, std::nan("")};
  const Peer<std::vector<double>> peer;
  EXPECT_EQ(peer.json(doubles),
            R"([250, 100000, -0.0, 5e-324, 0.30000000000000004, "Infinity", "-Infinity", "NaN"])");
  EXPECT_EQ(peer.wire().from_json(0, parse_json(peer.json(doubles))), peer.encode(doubles));
  for (const float value : {7.038531e-26F, 3.4028235e38F, 1e-45F, 1e12F}) {
    EXPECT_EQ(read_json<float>(Peer<float>{}.json(value)), value);
  }
  EXPECT_EQ(Peer<std::int64_t>{}.json(9007199254740992), "9007199254740992");
  EXPECT_EQ(Peer<std::int64_t>{}.json(9007199254740993), R"("9007199254740993")");
}

TEST(Json, StepsPrintAsDecimals) {
  Schema schema{"test"};
  schema.component<Point>("Thing").precision(0.01).precision(&Point::y, 0.03);
  EXPECT_EQ(Peer<Point>{schema}.json({0.07F, 0.33F}), R"({"x": 0.07, "y": 0.33})");
}

TEST(Json, TextCannotSteerATerminalOrBreakTheLine) {
  EXPECT_EQ(Peer<std::string>{}.json("é\"\n\x1B\x7F\xC2\x9B\xFF"),
            "\"é\\\"\\n\\u001b\\u007f\\u009b\xEF\xBF\xBD\"");
}

TEST(Json, AnEmptyOptionalComponentIsNotNull) {
  EXPECT_EQ(Peer<std::optional<int>>{}.json({}), R"({"value": null})");
}

TEST(Json, FieldsThatAreLeftOutComeFromTheBase) {
  const std::string base = Peer<Everything>{}.encode(filled());
  Everything expected = filled();
  expected.numbers.i32 = 50;
  expected.numbers.target = EntityId{3};
  expected.ends[1].x = 1;
  expected.shape = "s";
  expected.maybe.reset();
  const auto resolve = [](std::string_view uid) { return EntityId{uid.size()}; };
  EXPECT_EQ(read_json<Everything>(R"({"numbers": {"i32": 50.0, "target": "abc"}, "maybe": null,
                                      "ends": [{}, {"x": 1}], "shape": {"string": "s"}})",
                                  {resolve, base}),
            expected);
}

TEST(Json, ErrorsNameTheField) {
  EXPECT_EQ(json_error<Point>(R"({"z": 1})"), R"(unknown field "z" (known: x, y))");
  EXPECT_EQ(json_error<Everything>(R"({"ends": [{}, {"x": "1"}]})"),
            R"(field "ends.1.x": expected a number, got "1")");
  EXPECT_EQ(json_error<Numbers>(R"({"i32": 1.5})"),
            R"(field "i32": expected a whole number, got 1.5)");
  EXPECT_EQ(json_error<Numbers>(R"({"i8": 128})"),
            R"(field "i8": expected a number from -128 to 127, got 128)");
  EXPECT_EQ(json_error<Numbers>(R"({"color": "teal"})"),
            R"(field "color": unknown enumerator "teal" (known: red, green, blue))");
  EXPECT_THAT(json_error<Numbers>(R"({"u64": -1})"), HasSubstr("not negative"));
  EXPECT_THAT(json_error<Numbers>(R"({"f32": 1e39})"), HasSubstr("a float can hold"));
  EXPECT_THAT(json_error<Everything>(R"({"ends": [{}]})"), HasSubstr("an array of 2"));
  EXPECT_THAT(json_error<Everything>(R"({"shape": {"int32": 1, "string": ""}})"),
              HasSubstr("one alternative"));
  EXPECT_THAT(json_error<Everything>(R"({"by_color": {"red": [], "0": []}})"),
              HasSubstr("key twice"));
}

TEST(Json, IsReadAsPeopleSaveIt) {
  EXPECT_EQ(parse_json("\xEF\xBB\xBF// note\r\n{\"a\": [1, 2, /* two */],\r\n}// end"),
            parse_json(R"({"a": [1, 2]})"));
}

TEST(Json, OnlyACommaAfterAValueMayTrail) {
  EXPECT_EQ(parse_json(R"([{"a": ",]",}, [[], /* , */],])"), parse_json(R"([{"a": ",]"}, [[]]])"));
  for (const char* text : {"[,]", "{,}", "[1,,]", R"({"a":,})", "[1],"}) {
    EXPECT_THAT(error_of([&] { parse_json(text); }), HasSubstr("invalid JSON")) << text;
  }
}

TEST(Json, NothingIsPassedOverSilently) {
  EXPECT_THAT(error_of([] { parse_json(std::string_view("{}\0{}", 5)); }),
              HasSubstr("invalid JSON"));
  EXPECT_THAT(error_of([] { parse_json("\xEF\xBB\xBF\xEF\xBB\xBF{}"); }),
              HasSubstr("invalid JSON"));
  EXPECT_THAT(error_of([] { parse_json("[1e-999]"); }), HasSubstr("out of range"));
  EXPECT_EQ(parse_json("0.0e5"), 0.0);
  EXPECT_TRUE(std::signbit(parse_json("-0").get<double>()));
}

TEST(Json, SyntaxErrorsGiveTheLine) {
  const auto error = [](const std::string& text) { return error_of([&] { parse_json(text); }); };
  EXPECT_EQ(error("{\n\"a\": 1\n\"b\": 2}"), R"(line 3: invalid JSON at "\"b\": 2}")");
  EXPECT_EQ(error("{\"a\": 1,\n\"a\": 2}"), R"(line 2: the key "a" is there twice)");
  EXPECT_EQ(error("[1,\n2"), "line 2: the JSON ends too soon");
  EXPECT_EQ(error(""), "the JSON ends too soon");
  EXPECT_EQ(error("{} {}"), R"(invalid JSON at "{}")");
  EXPECT_THAT(error("[1e999]"), HasSubstr("out of range"));
  EXPECT_THAT(error(std::string(100000, '[')), HasSubstr("nested too deeply"));
}

TEST(Keys, SurviveProtobufJsonAndLabels) {
  const std::vector<std::pair<Key, std::string>> cases{
      {"hp", "int:hp"},
      {"a:b", "int:a:b"},
      {1, "int:1"},
      {"1", R"(int:"1")"},
      {"", R"(int:"")"},
      {"[x", R"(int:"[x")"},
      {INT64_MIN, "int:-9223372036854775808"},
      {Key{"slot", Key{0, INT64_MAX}}, R"(int:["slot", [0, {"number": "9223372036854775807"}]])"}};
  for (const auto& [key, label] : cases) {
    v1::Key proto;
    key_to_proto(key, proto);
    EXPECT_EQ(key_from_proto(proto), key);
    std::string json;
    key_to_json(key, json);
    EXPECT_EQ(key_from_json(parse_json(json)), key);
    EXPECT_EQ(component_label("int", key), label);
    EXPECT_EQ(parse_component_label(label), std::pair(std::string{"int"}, key));
  }
  EXPECT_TRUE(parse_component_label("Health").second.empty());
  EXPECT_THAT(error_of([] { parse_component_label("int:1st"); }), HasSubstr("put it in quotes"));
}

}  // namespace
}  // namespace samples
