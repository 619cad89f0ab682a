#pragma once

#include <functional>
#include <tickwire/server.hpp>
#include <utility>

namespace tickwire::test {

/// Runs a game without clients, and calls `observe` for its starting state and after each tick.
inline void observe_game(Simulation game, std::uint64_t ticks,
                         std::map<std::string, std::string> settings,
                         const std::function<void(const Room&)>& observe) {
  game.set_up = [set_up = game.set_up, &observe](Room& room) {
    set_up(room);
    room.on_start([&] { observe(room); });
    room.systems().add("observe", [&] { observe(room); });
  };
  const RoomOptions room{.settings = std::move(settings), .last_tick = ticks, .fast = true};
  Server{std::move(game), {.listen = "off", .room = room, .log_level = "off"}}.run();
}

}  // namespace tickwire::test
