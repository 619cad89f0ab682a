// The code of docs/guides/players.md and docs/reference/mirrors.md.
#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <thread>
#include <tickwire/interpolation.hpp>
#include <tickwire/prediction.hpp>
#include <tickwire/server.hpp>
#include <tickwire/view.hpp>

namespace manual {
namespace {

struct Body {
  float x, y;
};
struct Move {
  float x, y;
};
struct Greeting {
  std::string text;
};
struct Ticket {
  int team;
};
BOOST_DESCRIBE_STRUCT(Body, (), (x, y))
BOOST_DESCRIBE_STRUCT(Move, (), (x, y))
BOOST_DESCRIBE_STRUCT(Greeting, (), (text))
BOOST_DESCRIBE_STRUCT(Ticket, (), (team))

tickwire::Schema schema() {
  tickwire::Schema s{"park"};
  s.component<Body>("Body").precision(0.01);
  s.command<Move>("Move");
  s.event<Greeting>("Greeting");
  s.join<Ticket>("Ticket");
  return s;
}

void walk(Body& body, const Move& move) {
  body.x += move.x;
  body.y += move.y;
}

void park(tickwire::Room& room) {
  const std::size_t seats = room.setting<std::size_t>("seats", 8, 1, 100);
  room.on_join([&room, seats](tickwire::Player player, const Ticket& ticket) {
    if (room.players().size() > seats) return player.reject("the park is full");
    player.sees(tickwire::Team(ticket.team));
    player.entity().set(Body{0, 0});
    room.send(Greeting{player.name() + " is here"});
  });
  room.on_command([](tickwire::Player player, const Move& move) {
    if (std::hypot(move.x, move.y) > 1) return player.reject("too far");
    walk(player.entity().get<Body>(), move);
  });
}

// The game's own input and output.
std::vector<std::string> shown;
std::atomic<float> furthest_drawn = 0;
void show(std::string_view text) { shown.emplace_back(text); }
void draw(const Body& body) { furthest_drawn = std::max(furthest_drawn.load(), body.x); }
Move read_move() { return {1, 0}; }
void wait_for_next_frame() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

void play(const std::string& address) {
  tickwire::Client client{schema(), address, {.name = "ann", .join = Ticket{2}}};
  client.on_event([](const Greeting& greeting) { show(greeting.text); });
  client.on_rejected([](std::uint64_t, std::string_view reason) { show(reason); });
  const tickwire::View view{client};

  while (client.poll()) {
    client.send(read_move());
    view.registry().each([](const Body& body) { draw(body); });
    wait_for_next_frame();
  }
  show(client.close_reason()->text);
}

void play_without_a_view(const std::string& address) {
  tickwire::Client client{schema(), address, {.name = "ann", .join = Ticket{2}}};
  client.on_event([](const Greeting& greeting) { show(greeting.text); });
  client.on_rejected([](std::uint64_t, std::string_view reason) { show(reason); });
  tickwire::Prediction<Body> me{client, walk};
  tickwire::Interpolation<Body> bodies{client};

  while (client.poll()) {
    client.send(read_move());
    if (const auto body = me.value()) draw(*body);
    const double time = client.render_time();
    client.registry().each([&](tickwire::ConstEntity entity, const Body&) {
      if (entity != client.entity()) draw(bodies.at(entity, time));
    });
    wait_for_next_frame();
  }
  show(client.close_reason()->text);
}

void expect_a_walk_until_closing_time(void (*client)(const std::string&)) {
  furthest_drawn = 0;
  tickwire::Server server{{schema(), park}, {.listen = "127.0.0.1:0", .log_level = "error"}};
  server.room().systems().add("close", [](tickwire::Room& room, const Body& body) {
    if (body.x >= 20 && furthest_drawn >= 20) room.finish("closing time");
  });
  auto running = std::async(std::launch::async, [&] { server.run(); });
  shown.clear();
  client(server.address());
  running.get();
  EXPECT_THAT(shown, testing::ElementsAre("ann is here", "closing time"));
}

TEST(TheManual, ItsServerAndClientPlay) { expect_a_walk_until_closing_time(play); }

TEST(TheManual, ItsClientPlaysWithoutAViewToo) {
  expect_a_walk_until_closing_time(play_without_a_view);
}

}  // namespace
}  // namespace manual
