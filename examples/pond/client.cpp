// Usage: pond-client [ADDRESS]
// Joins as a fish and swims east until the server stops:
//
//   fish 1 appears
//   tick 60: fish 1 is at 58, 0
#include <chrono>
#include <iostream>
#include <thread>
#include <tickwire/client.hpp>

#include "game.hpp"

int main(int argc, char** argv) try {
  tickwire::Client client{pond::schema(), argc > 1 ? argv[1] : "localhost:7777", {.name = "ann"}};
  client.on_create(
      [](tickwire::ConstEntity e) { std::cout << "fish " << e.id().value() << " appears\n"; });
  client.send(pond::Steer{1, 0});

  const auto draw = [&client](tickwire::ConstEntity e, const pond::Body& b) {
    std::cout << "tick " << client.tick() << ": fish " << e.id().value() << " is at " << b.x << ", "
              << b.y << '\n';
  };
  while (client.poll()) {
    client.registry().each(draw);
    std::cout.flush();
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }

  const tickwire::CloseReason& reason = *client.close_reason();
  std::cerr << "closed: " << reason.text << '\n';
  const bool clean =
      reason.code == tickwire::CloseCode::finished || reason.code == tickwire::CloseCode::stopped;
  return clean ? 0 : 1;
} catch (const tickwire::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
