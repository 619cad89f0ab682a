#include <nlohmann/json.hpp>

#include "games/kart.hpp"
#include "limits_fixture.hpp"
#include "live/origin.hpp"
#include "recording/save/save_file.hpp"
#include "schema/json/json_input.hpp"
#include "tickwire/room_options.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::test {
namespace {

// A player's join data is JSON too, so these could end a server.
TEST(FuzzFinding, ABrokenCommentBeforeAValueIsInvalidJson) {
  for (const char* text : {R"({"a":/-1})", R"({"a":/)", R"({"a":/* b)", R"({"a":/*/1})"}) {
    EXPECT_THAT(refusal_of([&] { detail::parse_json(text); }), HasSubstr("invalid JSON at \"/"));
  }
  EXPECT_EQ(refusal_of([] { detail::parse_json(R"({"a":// b)"); }), "the JSON ends too soon");
}

TEST(FuzzFinding, AMillionCommentsBeforeAValueNeedNoStack) {
  EXPECT_EQ(detail::parse_json(R"({"a":)" + repeated("/**/", 1'000'000) + "1}")["a"], 1);
}

TEST(FuzzFinding, SlashesInStringsAreNoComments) {
  EXPECT_EQ(detail::parse_json(R"(["\"//", /* " */ "\\", "/*" // */ 1)"
                               "\n]"),
            nlohmann::json({"\"//", "\\", "/*"}));
}

std::string refusal_of_players(const std::function<void(v1::SavedRoom&)>& change) {
  v1::SavedRoom room;
  room.set_last_player(2);
  room.add_players()->set_id(1);
  room.add_players()->set_id(2);
  change(room);
  const Simulation game{slab_schema(), [](Room&) {}};
  const detail::CapturedSave save(Registry(), game.schema, room.SerializeAsString());
  const detail::Origin origin{detail::Origin::Kind::save, save.encode(), "bad.save"};
  return refusal_of([&] { detail::start_game(game, {}, origin); });
}

TEST(FuzzFinding, ASaveOfPlayersThatNoRoomCouldHaveIsRefused) {
  EXPECT_EQ(refusal_of_players([](v1::SavedRoom&) {}), "it was accepted");
  const std::vector<std::function<void(v1::SavedRoom&)>> changes{
      [](auto& room) { room.set_last_player(1); },
      [](auto& room) { room.add_continues(0); },
      [](auto& room) { room.set_last_player(UINT32_MAX); },
      [](auto& room) { room.mutable_players(0)->set_id(0); },
      [](auto& room) { room.mutable_players(0)->set_id(2); },
      [](auto& room) { room.mutable_players(0)->set_entity(EntityId::global().value()); },
      [](auto& room) { room.mutable_players(0)->set_view_radius(-1); }};
  for (const auto& change : changes) {
    EXPECT_THAT(refusal_of_players(change), HasSubstr("bad.save: the save is "));
  }
}

TEST(SavedHistories, OneThatNoRoomCouldHaveIsRefused) {
  const Simulation game = kart::simulation();
  const detail::LocalSchema types(game.schema, detail::SchemaForm::scene);
  const auto refusal_with = [&](const std::function<void(v1::SavedHistory&)>& change) {
    v1::SavedRoom room;
    types.wire().to_proto(*room.mutable_history_types());
    v1::SavedHistory& history = *room.add_histories();
    history.set_type(types.wire().require(detail::TypeKind::component, "Spot"));
    history.add_frames()->add_groups();
    history.mutable_frames(0)->add_entries()->set_entity(5);
    change(history);
    const detail::CapturedSave save(Registry(), game.schema, room.SerializeAsString());
    return refusal_of([&] {
      detail::start_game(game, {}, {detail::Origin::Kind::save, save.encode(), "bad.save"});
    });
  };
  EXPECT_EQ(refusal_with([](auto&) {}), "it was accepted");
  const std::vector<std::function<void(v1::SavedHistory&)>> changes{
      [](auto& history) { history.set_type(99); },
      [](auto& history) { history.add_frames(); },
      [](auto& history) { history.mutable_frames(0)->clear_groups(); },
      [](auto& history) { history.mutable_frames(0)->add_entries()->set_entity(4); },
      [](auto& history) { history.mutable_frames(0)->add_viewers()->add_ranges(1); },
      [](auto& history) { history.mutable_frames(0)->mutable_entries(0)->set_value("\xff"); }};
  for (const auto& change : changes) {
    EXPECT_THAT(refusal_with(change), HasSubstr("bad.save: a history of the save cannot be read"));
  }
}

}  // namespace
}  // namespace tickwire::test
