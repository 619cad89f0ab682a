// Players, their commands, and the match.
#include "arena.hpp"

#include <numbers>

#include "systems.hpp"

namespace arena {
namespace {

using tickwire::Player;
using tickwire::Variable;

std::uint64_t ticks_in(const Room& room, double seconds) {
  return static_cast<std::uint64_t>(std::max(1.0, std::round(seconds / room.time_step())));
}

void on_shoot(Player player, const Shoot& shoot) {
  player.entity().get<Bow>().aim = std::remainder(shoot.angle, 2 * std::numbers::pi);
}

// Each second, the side with more archers on the hill gets a point.
void hold_hill(Room& room) {
  if (room.tick() % ticks_in(room, 1) != 0) return;
  int red_lead = 0;
  room.registry().each([&](const Archer& archer, const Body& body) {
    if (tile_at(body.x, body.y) == Tile::hill) red_lead += archer.side == Side::red ? 1 : -1;
  });
  if (red_lead == 0) return;
  ++score_of(room.registry().global().get<Match>(), red_lead > 0 ? Side::red : Side::blue);
}

std::string result_of(const Match& match) {
  const char* outcome = match.red == match.blue  ? "a draw"
                        : match.red > match.blue ? "red wins"
                                                 : "blue wins";
  return std::string(outcome) + ": red " + std::to_string(match.red) + ", blue " +
         std::to_string(match.blue);
}

void set_up(Room& room) {
  const int opponents = room.setting("opponents", 5, 0, 1000);
  const int rounds = room.setting("rounds", 0, 0);
  const std::uint64_t round_ticks =
      ticks_in(room, room.setting("round_seconds", 120.0, 1.0, 86'400.0));

  tickwire::Registry& registry = room.registry();
  registry.global().set(Match{.ends_at = round_ticks});
  registry.cascade(shot_by);

  const auto end_round = [&room, &registry, rounds, round_ticks](Variable<Match> match) {
    if (room.tick() < match->ends_at) return;
    room.send(RoundOver{match->round, match->red, match->blue});
    if (match->round == rounds) return room.finish(result_of(*match));
    *match = {.round = match->round + 1, .ends_at = room.tick() + round_ticks};
    registry.each([](Entity arrow, const Arrow&) { arrow.destroy(); });
    registry.each([&](Entity entity, Archer& archer) {
      archer.kills = 0;
      send_to_camp(room, entity);
    });
  };
  movement(room.systems());
  room.systems()
      .add<rest>("rest")
      .add<think>("think")
      .add<march>("march")
      .add<use_bow>("use_bow")
      .add<fly>("fly")
      .add<recover>("recover")
      .add<hold_hill>("hold_hill")
      .add("end_round", end_round)
      .add<lift_fog>("lift_fog");

  room.on_start([&room, &registry, opponents] {
    for (int i = 1; i <= opponents; ++i) {
      enlist(room, registry.create(Mind{}, Legs{}), "computer " + std::to_string(i));
    }
    lift_fog(room);
  });
  room.on_join([&room](Player player) {
    player.sees(team_of(enlist(room, player.entity(), player.name())));
  });
  room.on_command(on_shoot);
}

}  // namespace

tickwire::Simulation simulation() {
  return {schema(), set_up, "Two teams of archers fight for a hill, in the fog"};
}

}  // namespace arena
