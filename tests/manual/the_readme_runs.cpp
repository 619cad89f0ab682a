// The code of README.md.
#include <gmock/gmock.h>

#include <thread>
#include <tickwire/client.hpp>
#include <tickwire/server.hpp>

#include "support/running_server.hpp"

namespace manual::readme {
namespace {

// Shared by the server and the client.
struct Body {
  float x, y;
};
struct Speed {
  float x, y;
};
struct Steer {
  float x, y;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y))
BOOST_DESCRIBE_STRUCT(Speed, (), (x, y))
BOOST_DESCRIBE_STRUCT(Steer, (), (x, y))

tickwire::Schema schema() {
  tickwire::Schema s{"pond"};
  s.component<Body>("Body").precision(0.01);
  s.component<Speed>("Speed").server_only();
  s.command<Steer>("Steer");
  return s;
}

// The server. A system's parameters say which entities it runs on.
void pond(tickwire::Room& room) {
  room.systems().add("swim", [](const Speed& v, Body& b) {
    b.x += v.x;
    b.y += v.y;
  });
  room.on_join([](tickwire::Player p) { p.entity().set(Body{0, 0}, Speed{}); });
  room.on_command([](tickwire::Player p, const Steer& s) { p.entity().set(Speed{s.x, s.y}); });
}

int main(int argc, char** argv) { return tickwire::server_main(argc, argv, schema(), pond); }

float furthest = 0;
void draw(const Body& body) { furthest = body.x; }

TEST(TheReadme, ItsServerRunsAndItsClientsFishSwims) {
  std::array<std::string, 4> words{"pond", "--listen=off", "--http=off", "--ticks=1"};
  std::array arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data()};
  EXPECT_EQ(main(4, arguments.data()), 0);

  tickwire::test::RunningServer server{{schema(), pond}};
  const std::string address = server->address();
  furthest = 0;
  const auto wait_for_next_frame = [&] {
    furthest > 3 ? server->stop() : std::this_thread::yield();
  };
  // A client.
  tickwire::Client client{schema(), address, {.name = "ann"}};
  client.send(Steer{1, 0});
  while (client.poll()) {
    client.registry().each([](const Body& b) { draw(b); });
    wait_for_next_frame();
  }
  EXPECT_GT(furthest, 3);
}

}  // namespace
}  // namespace manual::readme
