#include <cstring>
#include <set>
#include <tickwire/interpolation.hpp>
#include <tickwire/replay.hpp>

#include "c_mirror.hpp"
#include "games/chaos.hpp"
#include "games/convoy.hpp"
#include "games/sample_game.hpp"
#include "games/stash.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t size_of(std::int32_t type) {
  return std::array<std::size_t, 12>{0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8}.at(type);
}

/// A plain and a smooth column of the game's own struct, beside its C++ mirror and Interpolation.
template <class T>
class ColumnPair {
 public:
  ColumnPair(Replay& typed, const CMirror& mirror, const char* name, std::vector<tw_field> fields)
      : typed_(typed),
        fields_(std::move(fields)),
        interpolation_(typed),
        plain_(mirror.column<T>(name, fields_)),
        smooth_(mirror.column<T>(name, fields_, TW_SMOOTH)) {}

  /// Returns how many values were between two ticks.
  int check() const {
    const std::map<EntityId, T> plain = rows_of<T>(plain_);
    const std::map<EntityId, T> smooth = rows_of<T>(smooth_);
    std::size_t count = 0;
    int gliding = 0;
    typed_.registry().each([&](ConstEntity entity, const T& value) {
      ++count;
      const T drawn = interpolation_.at(entity, typed_.render_time());
      EXPECT_TRUE(same(plain.at(entity), value)) << entity.id() << " at " << typed_.tick();
      EXPECT_TRUE(same(smooth.at(entity), drawn)) << entity.id() << " at " << typed_.render_time();
      gliding += same(drawn, value) ? 0 : 1;
    });
    EXPECT_EQ(std::pair(plain.size(), smooth.size()), std::pair(count, count));
    return gliding;
  }

 private:
  bool same(const T& a, const T& b) const {
    return std::ranges::all_of(fields_, [&](const tw_field& field) {
      return std::memcmp(reinterpret_cast<const char*>(&a) + field.offset,
                         reinterpret_cast<const char*>(&b) + field.offset,
                         size_of(field.type)) == 0;
    });
  }

  Replay& typed_;
  std::vector<tw_field> fields_;
  Interpolation<T> interpolation_;
  tw_column* plain_;
  tw_column* smooth_;
};

/// Plays both in frames of uneven length, with a seek now and then.
template <class... Pairs>
void expect_equal_frames(Replay& typed, const CMirror& mirror, std::uint64_t seed,
                         const Pairs&... pairs) {
  Random random{seed};
  int gliding = 0;
  for (int frame = 0; frame < 150 && !testing::Test::HasFailure(); ++frame) {
    if (random.chance(0.03) || typed.tick() == typed.recorded_ticks().last) {
      const auto tick = random.integer<std::uint64_t>(0, typed.recorded_ticks().last);
      typed.seek(tick);
      succeeded(tw_seek(mirror, tick));
    } else {
      const double seconds = random.real(0, 0.04);
      typed.advance(std::chrono::duration<double>(seconds));
      succeeded(tw_advance(mirror, seconds));
    }
    ASSERT_EQ(mirror.info().render_time, typed.render_time());
    gliding += (pairs.check() + ...);
  }
  EXPECT_GT(gliding, 50);
}

class CColumns : public testing::TestWithParam<std::uint64_t> {
 protected:
  void record(const Simulation& simulation) const {
    Harness harness{simulation, {.seed = GetParam(), .record = file_}};
    harness.join("ann");
    harness.tick(100);
  }

  ScratchFolder folder_;
  std::string file_ = folder_ / "game";
  const char* player_ = GetParam() % 2 == 0 ? "ann" : "";
};
INSTANTIATE_TEST_SUITE_P(Seeds, CColumns, testing::Range<std::uint64_t>(1, 5));

TEST_P(CColumns, EqualTheTypedMirrorInAChaoticWorld) {
  record({sample_schema(), [](Room& room) { set_up_chaos(room, GetParam() > 2); }});
  Replay typed{sample_schema(), file_, {.player = player_}};
  const CMirror mirror = CMirror::open(file_, player_);
  const ColumnPair<Body> bodies{
      typed, mirror, "Body", {TW_FIELD(Body, x, TW_AS_FLOAT), TW_FIELD(Body, y, TW_AS_FLOAT)}};
  const ColumnPair<Health> healths{
      typed, mirror, "Health", {TW_FIELD(Health, amount, TW_AS_INT32)}};
  const ColumnPair<Ammo> ammo{typed, mirror, "Ammo", {TW_FIELD(Ammo, count, TW_AS_INT64)}};
  const ColumnPair<Wide> wides{typed,
                               mirror,
                               "Wide",
                               {TW_FIELD(Wide, real, TW_AS_DOUBLE),
                                TW_FIELD(Wide, whole, TW_AS_INT64),
                                TW_FIELD(Wide, flag, TW_AS_BOOL),
                                {"pair.1", TW_AS_FLOAT, offsetof(Wide, pair) + 4}}};
  expect_equal_frames(typed, mirror, GetParam(), bodies, healths, ammo, wides);
}

TEST_P(CColumns, TurnAnglesAndQuaternionsAsInterpolationDoes) {
  using stash::Pose;
  record(stash::simulation());
  Replay typed{stash::simulation().schema, file_, {.player = player_}};
  const CMirror mirror = CMirror::open(file_, player_);
  const std::size_t turn = offsetof(Pose, turn);
  const ColumnPair<Pose> poses{typed,
                               mirror,
                               "Pose",
                               {TW_FIELD(Pose, at.x, TW_AS_DOUBLE),
                                TW_FIELD(Pose, heading, TW_AS_DOUBLE),
                                {"turn.0", TW_AS_DOUBLE, turn},
                                {"turn.3", TW_AS_DOUBLE, turn + 24}}};
  expect_equal_frames(typed, mirror, GetParam(), poses);
}

TEST_P(CColumns, AllowForThinnedTicksFarCellsAndRates) {
  using convoy::Cart;
  using convoy::Fuel;
  {
    Harness harness{convoy::simulation(GetParam() % 2 == 0), {.limits = {.lag = 100ms}}};
    const TestClient& ann = harness.connect({.name = "ann", .record = file_},
                                            {.bytes_per_second = 900, .buffered = true});
    ASSERT_TRUE(harness.tick_until([&] { return ann.stride() > 1; }, 1000));
    harness.tick(100);
  }
  Replay typed{convoy::schema(), file_};
  const CMirror mirror = CMirror::open(file_);
  const ColumnPair<Cart> carts{typed, mirror, "Cart", {TW_FIELD(Cart, x, TW_AS_DOUBLE)}};
  const ColumnPair<Fuel> fuel{typed, mirror, "Fuel", {TW_FIELD(Fuel, used, TW_AS_DOUBLE)}};
  typed.seek(typed.recorded_ticks().last - 90);
  succeeded(tw_seek(mirror, typed.tick()));
  expect_equal_frames(typed, mirror, GetParam(), carts, fuel);
}

std::string words_of(const tw_value* value) {
  if (value == nullptr) return "";
  std::string words = std::to_string(value->integer) + "/" + std::to_string(value->real);
  if (value->kind == TW_TEXT) return words.append(value->text, value->count);
  for (const tw_value& item : std::span(value->items, value->count))
    words += "(" + words_of(&item) + ")";
  return words;
}

/// Each entity's parts, as words by their names.
using Parts = std::map<std::string, std::string>;

Parts described(const CMirror& mirror, tw_entity id) {
  const tw_value* entity = nullptr;
  EXPECT_EQ(tw_describe(mirror, id, &entity), TW_OK);
  const auto items = [&](const char* name) {
    return std::span(tw_member(entity, name)->items, tw_member(entity, name)->count);
  };
  Parts parts;
  for (const tw_value& tag : items("tags")) parts[words_of(&tag) + " to 0"];
  for (const tw_value& component : items("components"))
    parts[std::string(component.name) + " to 0"] = words_of(&component);
  for (const tw_value& relation : items("relations")) {
    const tw_value* link = tw_member(&relation, "component");
    const std::string name = link != nullptr ? link->text : words_of(tw_member(&relation, "tag"));
    parts[name + " to " + std::to_string(tw_member(&relation, "target")->integer)] =
        words_of(tw_member(&relation, "value"));
  }
  return parts;
}

void apply_notice(const tw_notice& notice, std::map<tw_entity, Parts>& world) {
  const std::string name = (notice.name != nullptr ? notice.name : words_of(notice.value)) +
                           " to " + std::to_string(notice.target);
  if (notice.kind == TW_CREATED) {
    EXPECT_TRUE(world.emplace(notice.entity, Parts()).second);
  } else if (notice.kind == TW_DESTROYED || notice.kind == TW_OUT_OF_VIEW) {
    EXPECT_EQ(world.erase(notice.entity), 1U);
  } else if (notice.kind == TW_SET || notice.kind == TW_TAGGED || notice.kind == TW_RELATED) {
    world.at(notice.entity)[name] = notice.kind == TW_SET ? words_of(notice.value) : "";
  } else if (notice.kind == TW_UNSET || notice.kind == TW_UNTAGGED || notice.kind == TW_UNRELATED) {
    EXPECT_EQ(world.at(notice.entity).erase(name), 1U) << name;
  }
}

TEST_P(CColumns, TheNoticesAloneRebuildTheState) {
  record({sample_schema(), [](Room& room) { set_up_chaos(room, GetParam() > 2); }});
  const CMirror mirror = CMirror::open(file_, player_);
  for (const char* type : {"Body", "Health", "Wide", "Bag", "Ammo", "Aim", "int"})
    succeeded(tw_watch(mirror, type));
  std::map<tw_entity, Parts> world{{TW_GLOBAL, {}}};
  std::set<std::int32_t> kinds;
  Random random{GetParam()};
  for (int move = 0; move < 100 && !HasFailure(); ++move) {
    succeeded(random.chance(0.1) ? tw_seek(mirror, random() % 100)
                                 : tw_advance(mirror, random.real(0, 0.05)));
    for (tw_notice notice{.size = sizeof notice}; succeeded(tw_next(mirror, &notice)) == TW_OK;) {
      apply_notice(notice, world);
      kinds.insert(notice.kind);
    }
    std::size_t count = 0;
    succeeded(tw_entities(mirror, nullptr, nullptr, 0, &count));
    EXPECT_EQ(count + 1, world.size());
    for (const auto& [id, parts] : world) EXPECT_EQ(described(mirror, id), parts) << id;
  }
  EXPECT_THAT(kinds, testing::IsSupersetOf({TW_CREATED, TW_DESTROYED, TW_SET, TW_UNSET, TW_TAGGED,
                                            TW_RELATED, TW_UNRELATED, TW_SKIPPED}));
}

}  // namespace
}  // namespace tickwire::test
