// the_libraries_reach_a_linux_server.py starts two servers of arena, one of them with TLS. It names
// their ports in variables, and runs this in the folder that has their authority.
#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <tickwire/replay.hpp>

#include "game.hpp"
#include "support/live_client.hpp"

namespace tickwire::test {
namespace {

struct Way {
  std::string scheme;
  const char* port;
  std::string transport;
};

void PrintTo(const Way& way, std::ostream* out) { *out << way.scheme; }

class LinuxServer : public testing::TestWithParam<Way> {
 protected:
  static std::string address() {
    const char* port = std::getenv(GetParam().port);
    if (port == nullptr) throw Error(std::string(GetParam().port) + " is not set");
    return GetParam().scheme + "://127.0.0.1:" + port;
  }

  static ClientOptions trusting(ClientOptions options) {
    const std::string& transport = GetParam().transport;
    if (transport == "tls" || transport == "wss") options.ca = "autorité 世界.pem";
    return options;
  }

  static std::string player_name(const std::string& start) { return start + GetParam().scheme; }
};

using Places = std::map<std::uint64_t, std::pair<double, double>>;

Places places_in(const Registry& world) {
  Places places;
  world.each([&](ConstEntity entity, const arena::Body& body) {
    places[entity.id().value()] = {body.x, body.y};
  });
  return places;
}

TEST_P(LinuxServer, APlayerShootsAndASpectatorSeesIt) {
  Client spectator{arena::schema(), address(), trusting({})};
  spectator.on_desync([](std::string_view what) { ADD_FAILURE() << what; });
  await_connection(spectator);
  Client zoe{arena::schema(), address(), trusting({.name = player_name("Zoë ")})};
  await_connection(zoe);
  EXPECT_EQ(zoe.transport(), GetParam().transport);
  const EntityId id = zoe.entity()->id();

  zoe.send(arena::Shoot{0});
  poll_until(zoe, [&] { return zoe.entity()->get<arena::Quiver>().arrows < arena::full_quiver; });
  EXPECT_EQ(zoe.acked(), 1);
  poll_until(spectator, [&] { return spectator.tick() >= zoe.tick(); });
  EXPECT_EQ(spectator.registry().find(id).value().get<arena::Archer>().name, player_name("Zoë "));

  zoe.leave();
  poll_until(spectator, [&] { return !spectator.registry().find(id); });
}

TEST_P(LinuxServer, APlayerWhoLosesTheConnectionResumesAndIsHeardOnce) {
  DroppingClient ann{arena::schema(), address(), trusting({.name = player_name("ann ")})};
  await_connection(ann);
  const EntityId id = ann.entity()->id();
  std::vector<ClientState> states;
  ann.on_state([&](ClientState state) { states.push_back(state); });

  ann.drop();
  ann.send(arena::Shoot{0});
  poll_until(ann, [&] { return ann.acked() == 1; });
  EXPECT_THAT(states, testing::ElementsAre(ClientState::reconnecting, ClientState::connected));
  EXPECT_EQ(ann.entity()->id(), id);
  EXPECT_EQ(ann.transport(), GetParam().transport);
  ann.leave();
}

TEST_P(LinuxServer, ARecordingReplaysWhatTheMirrorShowed) {
  std::map<std::uint64_t, Places> shown;
  {
    Client client{arena::schema(), address(),
                  trusting({.record = "partie 世界 🏹.tickwire", .overwrite = true})};
    client.on_tick([&] { shown[client.tick()] = places_in(client.registry()); });
    poll_until(client, [&] {
      return shown.size() >= 20 && shown.begin()->second != shown.rbegin()->second;
    });
    EXPECT_EQ(client.recording_error(), std::nullopt);
  }
  Replay replay{arena::schema(), L"partie \u4e16\u754c \U0001F3F9.tickwire"};
  for (const auto& [tick, places] : shown) {
    replay.seek(tick);
    EXPECT_EQ(places_in(replay.registry()), places) << "at tick " << tick;
  }
  EXPECT_THAT(replay.problems(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(By, LinuxServer,
                         testing::Values(Way{"tcp", "TCP_PORT", "tcp"},
                                         Way{"udp", "TCP_PORT", "tcp"}, Way{"ws", "WS_PORT", "ws"},
                                         Way{"tls", "TLS_PORT", "tls"},
                                         Way{"quic", "TLS_PORT", "tls"},
                                         Way{"wss", "WSS_PORT", "wss"}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tickwire::test
