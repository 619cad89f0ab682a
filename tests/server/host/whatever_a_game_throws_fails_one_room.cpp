#include <gmock/gmock.h>

#include <tickwire/harness.hpp>

#include "games/fussy_game.hpp"
#include "support/live_client.hpp"
#include "support/running_server.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {
namespace {

using fussy::Grade;
using fussy::Report;
using testing::HasSubstr;

// The name of a room, or of a client, says where the game throws a string.
void throw_where_named(Room& room) {
  const auto at = [&room](const char* place) {
    if (room.name() == place) throw "thrown as text";
  };
  at("set-up");
  room.on_start([=] { at("start"); });
  room.on_join([&room](Player player, const Report&) {
    if (room.name() == "encoding") player.entity().set(Report{Grade(fussy::text_when_written)});
  });
  room.on_command([](Player, const Report&) {});
  room.systems().add("rule", [=] { at("system"); });
}

class UnusualThrows : public testing::Test {
 protected:
  static Simulation game() {
    return {.schema = fussy::schema(),
            .set_up = throw_where_named,
            .admit = [](Applicant& applicant) -> std::optional<std::string> {
              if (applicant.name == "admission") throw std::string("thrown as text");
              return std::nullopt;
            }};
  }

  UnusualThrows() { await_connection(bystander); }
  void TearDown() override { await_ticks(bystander, 5); }

  CloseReason end_in(const std::string& room, const ClientOptions& options = {.name = "ann"}) {
    Client client{fussy::schema(), server->address() + "/" + room, options};
    return await_close(client);
  }

  RunningServer server{game(), {.rooms = {.limit = 5}}};
  Client bystander{fussy::schema(), server->address() + "/calm", {.name = "bob"}};
};

TEST_F(UnusualThrows, InSetUp) {
  EXPECT_THAT(end_in("set-up").text, HasSubstr("could not open that room"));
  EXPECT_TRUE(server.logs("could not start: thrown as text"));
}

TEST_F(UnusualThrows, InOnStart) {
  EXPECT_THAT(end_in("start").text, HasSubstr("could not open that room"));
  EXPECT_TRUE(server.logs("could not start: thrown as text"));
}

TEST_F(UnusualThrows, InASystem) {
  EXPECT_THAT(end_in("system").text, HasSubstr("\"rule\": thrown as text"));
}

TEST_F(UnusualThrows, InTheAdmissionCheck) {
  EXPECT_EQ(end_in("calm", {.name = "admission"}).cause, "game_check");
  EXPECT_TRUE(server.logs("thrown as text"));
}

TEST_F(UnusualThrows, WhileATickIsEncoded) {
  const CloseReason reason = end_in("encoding");
  EXPECT_EQ(reason.code, CloseCode::failed);
  EXPECT_THAT(reason.text, HasSubstr("an unwritable grade"));
}

TEST_F(UnusualThrows, WhileJoinDataIsRead) {
  EXPECT_THAT(end_in("calm", {.name = "ann", .join = Report{Grade(fussy::text_when_read)}}).text,
              HasSubstr("an unreadable grade"));
}

TEST_F(UnusualThrows, WhileACommandIsRead) {
  std::string rejection;
  bystander.on_rejected([&](std::uint64_t, std::string_view why) { rejection = why; });
  bystander.send(Report{Grade(fussy::text_when_read)});
  poll_until(bystander, [&] { return bystander.acked() == 1; });
  EXPECT_THAT(rejection, HasSubstr("an unreadable grade"));
}

TEST(UnusualThrow, InTheHandlerOfTheLogStopsNothing) {
  Server server{chatter(),
                {.listen = "off",
                 .room = {.last_tick = 3, .fast = true},
                 .on_log = [](std::string_view, std::string_view) { throw 7; }}};
  server.run();
  EXPECT_EQ(server.room().tick(), 3);
}

TEST(UnusualThrow, WhileARoomIsSavedFailsThatSave) {
  const ScratchFolder folder;
  Schema schema{"fussy"};
  schema.component<Report>("Report").server_only();
  Harness harness{schema, [](Room&) {}, {.save = folder / "world"}};
  harness.room().registry().create(Report{Grade(fussy::text_when_written)});
  EXPECT_THAT([&] { harness.stop(); },
              testing::ThrowsMessage<Error>(HasSubstr("an unwritable grade")));
}

TEST(UnusualThrow, InAProgramGivesItsTextAndAStatus) {
  const std::array arguments{"game", "--listen", "off", "--http", "off", "--room", "start"};
  testing::internal::CaptureStderr();
  EXPECT_EQ(server_main(arguments.size(), arguments.data(), fussy::schema(), throw_where_named), 1);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "game: thrown as text\n");
}

TEST(UnusualThrow, InVerifyIsADifferenceOrAnError) {
  const ScratchFolder folder;
  const auto record = [&](const char* name) {
    Harness harness{fussy::schema(), [](Room&) {}, {.name = name, .record = folder / name}};
    harness.join("ann");
    return folder / name;
  };
  const Simulation game{fussy::schema(), throw_where_named};
  EXPECT_THAT(verify(game, record("encoding")).differences,
              testing::ElementsAre(HasSubstr("an unwritable grade")));
  EXPECT_THAT([&] { std::ignore = verify(game, record("start")); },
              testing::ThrowsMessage<Error>(HasSubstr("thrown as text")));
}

}  // namespace
}  // namespace tickwire::test
