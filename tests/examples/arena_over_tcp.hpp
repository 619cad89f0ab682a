// Arena on a loopback port, with bots, for a short test and for the benchmark's long run.
#pragma once

#include <bit>
#include <cstdint>
#include <future>
#include <map>
#include <string>
#include <tickwire/bots.hpp>
#include <tickwire/server.hpp>
#include <vector>

#include "arena.hpp"

namespace arena {

/// How many commands there were, and a hash of them all in their order.
struct Tally {
  void add(double value) {
    ++count;
    hash = tickwire::Random(hash ^ std::bit_cast<std::uint64_t>(value))();
  }
  friend bool operator==(const Tally&, const Tally&) = default;

  std::uint64_t count = 0;
  std::uint64_t hash = 0;
};

/// Runs arena on a thread of its own, and tallies the shots that reach the game.
class HostedArena {
 public:
  explicit HostedArena(const tickwire::RoomOptions& room = {})
      : server_({schema(), [this](tickwire::Room& r) { set_up(r); }},
                {.listen = "127.0.0.1:0", .room = room, .log_level = "error"}),
        running_(std::async(std::launch::async, [this] { server_.run(); })) {}
  ~HostedArena() { server_.stop(); }

  std::string address() const { return server_.address(); }
  /// By the players' names.
  std::map<std::string, Tally> stop() {
    server_.stop();
    running_.get();
    return applied_;
  }

 private:
  void set_up(tickwire::Room& room) {
    using tickwire::Player;
    room.on_command([this](Player p, const Shoot& shoot) { applied_[p.name()].add(shoot.angle); });
    simulation().set_up(room);
  }

  std::map<std::string, Tally> applied_;
  tickwire::Server server_;
  std::future<void> running_;
};

struct BotMatch {
  tickwire::BotsReport report;
  /// Shots.
  std::uint64_t sent = 0;
  std::uint64_t applied = 0;
  /// Bots whose shots the game did not get exactly once and in order.
  std::size_t mismatches = 0;
};

/// Bots that make for the other camp, and shoot on every fourth turn.
inline BotMatch play_with_bots(const tickwire::BotsOptions& options) {
  HostedArena host;
  std::vector<Tally> sent(options.count);
  BotMatch match{tickwire::run_bots(schema(), host.address(), options, [&](tickwire::Bot& bot) {
    bot.on_turn(
        [&bot, &tally = sent[bot.index()], random = tickwire::Random(bot.seed())]() mutable {
          const double ahead = bot.entity()->get<Archer>().side == Side::red ? 1 : -1;
          const bool shoots = random.chance(0.25);
          const double value = shoots ? random.real(-3, 3) : ahead * random.real(0.5, 1);
          shoots ? bot.send(Shoot{value}) : bot.send(Move{value, random.real(-1, 1)});
          if (shoots) tally.add(value);
        });
  })};
  auto applied = host.stop();
  for (std::size_t i = 0; i < sent.size(); ++i) {
    const Tally& tally = applied["bot" + std::to_string(i)];
    match.sent += sent[i].count;
    match.applied += tally.count;
    match.mismatches += tally == sent[i] ? 0 : 1;
  }
  return match;
}

}  // namespace arena
