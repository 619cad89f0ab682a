#include <limits>
#include <thread>

#include "c_mirror.hpp"
#include "games/sample_game.hpp"
#include "support/scratch_folder.hpp"

tickwire::Simulation tickwire_module_simulation() { return tickwire::test::module_simulation; }

namespace tickwire::test {
namespace {

const std::vector<tw_field> health_fields{{"amount", TW_AS_INT32, 0}};

Simulation game_for_mistakes() {
  Schema schema = sample_schema();
  schema.command<Health>("Heal");
  return {
      schema, [](Room& room) {
        room.on_join([](Player player) { player.entity().set(Body{1, 2}, Health{300}, Bag{"b"}); });
        room.on_command([](Player, const Health&) {});
      }};
}

class CMistakes : public testing::Test {
 protected:
  tw_status open_column(const char* component, const std::vector<tw_field>& fields) {
    const tw_layout layout = layout_of<std::int64_t>(fields);
    return tw_column_open(ann_, component, &layout, 0, &column_);
  }
  tw_status heal(const tw_value& value) { return tw_send(ann_, "Heal", &value, nullptr); }

  CGame game_{game_for_mistakes()};
  CMirror ann_ = game_.join("ann");
  tw_entity me_ = ann_.info().entity;
  tw_column* column_ = nullptr;
};

/// Makes each pointer null in turn, but for those whose positions are `optional`.
template <class... Parameters>
void expect_nulls_refused(tw_status (*function)(Parameters...), std::vector<std::size_t> optional,
                          std::type_identity_t<Parameters>... arguments) {
  boost::mp11::mp_for_each<boost::mp11::mp_iota_c<sizeof...(Parameters)>>([&](auto position) {
    std::tuple given{arguments...};
    if constexpr (std::is_pointer_v<std::tuple_element_t<position, decltype(given)>>) {
      if (std::ranges::count(optional, position()) != 0) return;
      std::get<position>(given) = nullptr;
      EXPECT_THAT(std::apply(function, given), FailsWith(TW_INVALID, " is null")) << position();
    }
  });
}

TEST_F(CMistakes, EveryNullPointerIsRefused) {
  const tw_layout layout = layout_of<Health>(health_fields);
  tw_column* column = ann_.column<Health>("Health", health_fields);
  const tw_value key = json_value("1");
  const tw_value* value = nullptr;
  tw_mirror* other = nullptr;
  tw_info info{.size = sizeof info};
  tw_notice notice{.size = sizeof notice};
  std::uint64_t number = 0;
  std::size_t count = 0;
  Health row;
  expect_nulls_refused(tw_connect, {1}, "127.0.0.1:0", nullptr, &other);
  expect_nulls_refused(tw_open_replay, {1}, "file", nullptr, &other);
  expect_nulls_refused(tw_disconnect, {}, ann_);
  expect_nulls_refused(tw_set_token, {}, ann_, "");
  for (const auto move : {tw_poll, tw_step, tw_advance, tw_set_speed})
    expect_nulls_refused(move, {}, ann_, 1);
  expect_nulls_refused(tw_seek, {}, ann_, 1);
  expect_nulls_refused(tw_pause, {}, ann_, 1);
  expect_nulls_refused(tw_get_info, {}, ann_, &info);
  expect_nulls_refused(tw_schema, {}, ann_, &value);
  expect_nulls_refused(tw_entities, {1, 2}, ann_, &key, &number, 1, &count);
  expect_nulls_refused(tw_find, {}, ann_, &key, &number);
  expect_nulls_refused(tw_get, {}, ann_, me_, "Health", &value);
  expect_nulls_refused(tw_has_tag, {}, ann_, me_, &key);
  expect_nulls_refused(tw_targets, {3}, ann_, me_, &key, &number, 1, &count);
  expect_nulls_refused(tw_describe, {}, ann_, me_, &value);
  expect_nulls_refused(tw_next, {}, ann_, &notice);
  expect_nulls_refused(tw_watch, {}, ann_, "Health");
  expect_nulls_refused(tw_send, {3}, ann_, "Heal", &key, &number);
  expect_nulls_refused(tw_column_open, {}, ann_, "Health", &layout, 0, &column_);
  expect_nulls_refused(tw_column_read, {1, 2}, column, &number, &row, 1, &count);
  expect_nulls_refused(tw_column_get, {}, column, me_, &row);
  expect_nulls_refused(tw_predict, {1}, ann_, nullptr);
  EXPECT_EQ(tw_close(nullptr), TW_OK);
  EXPECT_EQ(tw_column_close(nullptr), TW_OK);
  EXPECT_EQ(tw_member(nullptr, "x"), nullptr);
  EXPECT_EQ(rows_of<Health>(column).at(EntityId(me_)).amount, 300);
}

TEST_F(CMistakes, AWrongNameListsTheRightOnes) {
  const tw_value* value = nullptr;
  EXPECT_THAT(tw_get(ann_, me_, "Helth", &value), FailsWith(TW_INVALID, "Health"));
  EXPECT_THAT(tw_get(ann_, me_, "int:[", &value), FailsWith(TW_INVALID, "int:["));
  EXPECT_THAT(tw_watch(ann_, "Bang"), FailsWith(TW_INVALID, "unknown component \"Bang\""));
  EXPECT_THAT(heal(json_value(R"({"amout": 1})")), FailsWith(TW_INVALID, "(known: amount)"));
  EXPECT_THAT(open_column("Body", {{"z", TW_AS_FLOAT, 0}}), FailsWith(TW_INVALID, "(known: x, y)"));
  EXPECT_THAT(open_column("Bag", {{"label", TW_AS_INT8, 0}}),
              FailsWith(TW_INVALID, "\"label\" cannot be in a column"));
  EXPECT_EQ(column_, nullptr);
  EXPECT_EQ(tw_get(ann_, ~tw_entity{0}, "Health", &value), TW_NONE);
  EXPECT_EQ(tw_describe(ann_, 0, &value), TW_NONE);
}

TEST_F(CMistakes, AWrongTypeOrPlaceNamesTheField) {
  EXPECT_THAT(open_column("Body", {{"x", TW_AS_INT32, 0}}),
              FailsWith(TW_INVALID, "\"x\" is a float"));
  EXPECT_THAT(open_column("Body", {{"x", 0, 0}}), FailsWith(TW_INVALID, "\"x\" has no type"));
  EXPECT_THAT(open_column("Body", {{"x", TW_AS_DOUBLE, 4}}),
              FailsWith(TW_INVALID, "\"x\" ends past"));
  EXPECT_THAT(open_column("Body", {{"x", TW_AS_FLOAT, SIZE_MAX}}),
              FailsWith(TW_INVALID, "ends past"));
  EXPECT_THAT(open_column("Body", {{"x", TW_AS_DOUBLE, 0}, {"y", TW_AS_FLOAT, 4}}),
              FailsWith(TW_INVALID, "\"y\" overlaps"));
  ASSERT_EQ(open_column("Health", {{"amount", TW_AS_UINT8, 0}}), TW_OK);
  std::int64_t row = 0;
  EXPECT_THAT(
      tw_column_get(column_, me_, &row),
      FailsWith(TW_INVALID, "column \"Health\": field \"amount\": 300 is out of range for uint8"));
}

TEST_F(CMistakes, AnArrayThatIsTooSmallIsLeftAlone) {
  const CMirror bob = game_.join("bob");
  tw_entity id = 77;
  Health row{77};
  std::size_t count = 0;
  EXPECT_THAT(tw_column_read(ann_.column<Health>("Health", health_fields), &id, &row, 1, &count),
              FailsWith(TW_TOO_SMALL, "there are 2 entities, and room for 1"));
  EXPECT_EQ(tw_entities(ann_, nullptr, &id, 1, &count), TW_TOO_SMALL);
  EXPECT_EQ(std::tuple(id, row.amount, count), std::tuple(77U, 77, 2U));
}

TEST_F(CMistakes, AStructSaysItsSize) {
  tw_info unsized{};
  EXPECT_THAT(tw_get_info(ann_, &unsized), FailsWith(TW_INVALID, "set it to sizeof"));
  struct {
    tw_info known{.size = sizeof(tw_info) + 8};
    std::int64_t later = 5;
  } info;
  EXPECT_EQ(tw_get_info(ann_, &info.known), TW_OK);
  EXPECT_EQ(std::pair(info.known.entity, info.later), std::pair(me_, std::int64_t{0}));

  struct {
    tw_options known{.size = sizeof(tw_options) + 8};
    std::int64_t later = 5;
  } options;
  tw_mirror* mirror = nullptr;
  EXPECT_THAT(tw_open_replay("missing", &options.known, &mirror),
              FailsWith(TW_INVALID, "does not have"));
  options.later = 0;
  EXPECT_THAT(tw_open_replay("missing", &options.known, &mirror),
              FailsWith(TW_FAILED, "missing: "));
}

TEST_F(CMistakes, AMalformedValueIsRefusedAndNothingIsSent) {
  EXPECT_THAT(heal({.kind = 99}), FailsWith(TW_INVALID, "unknown kind 99"));
  EXPECT_THAT(heal({.kind = TW_TEXT}), FailsWith(TW_INVALID, "is null"));
  EXPECT_THAT(heal({.kind = TW_STRUCT, .count = 3}), FailsWith(TW_INVALID, "is null"));
  EXPECT_THAT(heal(json_value("{")), FailsWith(TW_INVALID, "command \"Heal\""));
  EXPECT_THAT(heal(json_value(R"({"amount": 1e10})")), FailsWith(TW_INVALID, "field \"amount\""));
  tw_value circle{.kind = TW_LIST, .count = 1};
  circle.items = &circle;
  EXPECT_THAT(heal(circle), FailsWith(TW_INVALID, "contains itself"));
  EXPECT_THAT(heal({.kind = TW_STRUCT, .count = 1, .items = &circle}),
              FailsWith(TW_INVALID, "name"));
  EXPECT_EQ(ann_.info().sent, 0U);
}

TEST_F(CMistakes, EachThreadHasItsOwnError) {
  tw_watch(ann_, nullptr);
  std::thread([] {
    EXPECT_THAT(tw_poll(nullptr, 0), FailsWith(TW_INVALID, "mirror is null"));
  }).join();
  EXPECT_STREQ(tw_error(), "type is null");
}

TEST(CMistakesInARecording, ANameGivenBeforeTheFirstTickIsCheckedWithIt) {
  const ScratchFolder folder;
  Harness{game_for_mistakes(), {.record = folder / "r"}}.tick(3);
  const CMirror replay = CMirror::open(folder / "r");
  tw_column* column = replay.column<Health>("Helth", health_fields);
  const tw_value* value = nullptr;
  EXPECT_EQ(tw_watch(replay, "Bodie"), TW_OK);
  EXPECT_THAT(tw_get(replay, 1, "Health", &value), FailsWith(TW_NOT_READY, "no tick"));
  EXPECT_THAT(rows_of<Health>(column), testing::IsEmpty());

  EXPECT_THAT(tw_step(replay, 0), FailsWith(TW_INVALID, "unknown component \"Bodie\""));
  EXPECT_EQ(tw_step(replay, 0), TW_OK);
  EXPECT_EQ(replay.info().tick, 1U);
  std::size_t count = 0;
  EXPECT_THAT(tw_column_read(column, nullptr, nullptr, 0, &count), FailsWith(TW_INVALID, "Helth"));
  EXPECT_THAT(tw_advance(replay, std::numeric_limits<double>::quiet_NaN()),
              FailsWith(TW_INVALID, "seconds"));
  EXPECT_THAT(tw_set_speed(replay, 0), FailsWith(TW_INVALID, "speed"));
  const tw_value empty = json_value("{}");
  EXPECT_THAT(tw_send(replay, "Heal", &empty, nullptr), FailsWith(TW_INVALID, "recording"));

  tw_mirror* none = nullptr;
  EXPECT_THAT(tw_open_replay(folder.write("text", "no recording").c_str(), nullptr, &none),
              FailsWith(TW_FAILED, "text: "));
}

}  // namespace
}  // namespace tickwire::test
