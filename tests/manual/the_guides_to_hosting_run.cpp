// The code of security.md, deployment.md and browser.md, in docs/guides.
#include <gmock/gmock.h>

#include <future>
#include <tickwire/client.hpp>
#include <tickwire/server.hpp>

#include "support/live_client.hpp"
#include "support/running_server.hpp"

namespace manual::hosting {
namespace {

using tickwire::test::await_close;

struct Ticket {
  int team;
};
struct Roster {
  std::vector<std::string> names;
};
BOOST_DESCRIBE_STRUCT(Ticket, (), (team))
BOOST_DESCRIBE_STRUCT(Roster, (), (names))

tickwire::Schema schema(const std::string& build = "1.4") {
  tickwire::Schema s{"league"};
  s.build(build);
  s.join<Ticket>("Ticket");
  s.component<Ticket>("Ticket");
  s.input<Roster>("Roster");
  return s;
}

// The first player ends the game, with a result that says what the room has learnt.
void set_up(tickwire::Room& room) {
  const auto known = std::make_shared<std::string>(std::to_string(room.setting("rounds", 1)));
  room.on_input([known](const Roster& roster) { *known += " " + roster.names.back(); });
  room.on_join([](tickwire::Player player, const Ticket& ticket) { player.entity().set(ticket); });
  room.systems().add("end", [&room, known](const Ticket& ticket) {
    room.finish(*known + " team " + std::to_string(ticket.team));
  });
}

tickwire::Simulation simulation() { return {schema(), set_up}; }

std::string outcome(const tickwire::Schema& types, const std::string& address,
                    const std::string& token = {}) {
  tickwire::Client client{types, address, {.name = "ann", .token = token}};
  return await_close(client).text;
}

TEST(TheSecurityGuide, TheGamesOwnCheckRefusesAndPassesAClaimOn) {
  tickwire::Simulation simulation{schema(), set_up};
  simulation.admit = [](tickwire::Applicant& applicant) -> std::optional<std::string> {
    if (applicant.build != "1.4") return "please update the game";
    if (applicant.claims)
      applicant.join_json = R"({"team": )" + applicant.claims->custom.at("team") + "}";
    return std::nullopt;
  };
  const tickwire::AuthKey key{std::string(32, 'k')};
  tickwire::test::RunningServer server{simulation, {.auth_key = key}};
  const std::string token = key.sign({.name = "ann", .custom = {{"team", "2"}}});
  EXPECT_THAT(outcome(schema("1.3"), server->address(), token),
              testing::HasSubstr("please update"));
  EXPECT_EQ(outcome(schema(), server->address(), token), "1 team 2");
}

TEST(TheDeploymentGuide, AServerIsEmbedded) {
  std::future<std::string> result;
  const auto announce = [&](const std::string& address) {
    result = std::async(std::launch::async, [address] { return outcome(schema(), address); });
  };
  tickwire::Server server{simulation(), {.listen = "127.0.0.1:0", .room = {.tick_rate = 30}}};
  announce(server.address());
  server.run();  // until the room finishes, or another thread calls server.stop()
  EXPECT_EQ(result.get(), "1 team 0");
}

TEST(TheDeploymentGuide, AMatchmakerOpensARoom) {
  const std::string address = "127.0.0.1:0";
  tickwire::Server server{simulation(),
                          {.listen = address, .rooms = {.limit = 200, .open_on_join = false}}};
  const auto room = server.open_room({.name = "final", .seed = 7, .settings = {{"rounds", "3"}}});
  room->post(Roster{{"ann", "bob"}});
  auto running = std::async(std::launch::async, [&] { server.run(); });
  EXPECT_EQ(outcome(schema(), server.address() + "/final"), "3 bob team 0");
  server.stop();
  running.get();
}

// tests/package/build_pond has CMake write this function.
auto pond_page() { return decltype(tickwire::Simulation::page){}; }

int main(int argc, char** argv) {
  return tickwire::server_main(argc, argv,
                               {.schema = schema(), .set_up = set_up, .page = pond_page()});
}

TEST(TheBrowserGuide, AServerTakesItsPage) {
  std::array<std::string, 4> words{"pond", "--listen=off", "--http=off", "--ticks=1"};
  std::array arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data()};
  EXPECT_EQ(main(4, arguments.data()), 0);
}

}  // namespace
}  // namespace manual::hosting
