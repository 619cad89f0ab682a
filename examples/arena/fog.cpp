// Fog of war. A side always sees its own archers and arrows, and the other side's only where one of
// its archers has them in sight. What is hidden never leaves the server, so no client can cheat.
#include "systems.hpp"

namespace arena {

void lift_fog(Room& room) {
  const std::vector<Standing> red = standing(room, Side::red);
  const std::vector<Standing> blue = standing(room, Side::blue);
  const tickwire::Audience for_red = tickwire::visible_to(team_of(Side::red));
  const tickwire::Audience for_blue = tickwire::visible_to(team_of(Side::blue));
  const tickwire::Audience for_both = tickwire::visible_to(team_of(Side::red), team_of(Side::blue));

  const auto show = [&](Entity entity, Side side, const Body* body) {
    const bool spotted =
        body && std::ranges::any_of(side == Side::red ? blue : red, [&](const Standing& enemy) {
          return in_sight(enemy.body, *body);
        });
    const tickwire::Audience& audience = spotted             ? for_both
                                         : side == Side::red ? for_red
                                                             : for_blue;
    const auto* current = entity.try_get<const tickwire::Audience>();
    if (!current || *current != audience) entity.set(audience);
  };
  room.registry().each([&](Entity entity, const Archer& archer, const Body* body) {
    show(entity, archer.side, body);
  });
  room.registry().each([&](Entity entity, const Arrow& arrow, const Body& body) {
    show(entity, arrow.side, &body);
  });
}

}  // namespace arena
