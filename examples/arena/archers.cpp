// How archers come to the field, and come back.
#include "systems.hpp"

namespace arena {

std::vector<Standing> standing(Room& room, Side side) {
  std::vector<Standing> archers;
  room.registry().each([&](Entity entity, const Archer& archer, const Body& body) {
    if (archer.side == side) archers.push_back({entity, body});
  });
  return archers;
}

Side enlist(Room& room, Entity entity, std::string name) {
  int red_lead = 0;
  room.registry().each(
      [&](const Archer& archer) { red_lead += archer.side == Side::red ? 1 : -1; });
  const Side side = red_lead > 0 ? Side::blue : Side::red;
  entity.set(Archer{std::move(name), side});
  send_to_camp(room, entity);
  return side;
}

void send_to_camp(Room& room, Entity archer) {
  const double x = archer.get<Archer>().side == Side::red ? 2.5 : field_width - 2.5;
  const double y = room.random().integer(2, field_height - 3) + 0.5;
  archer.get<Archer>().health = full_health;
  archer.set(Body{x, y}, Quiver{}, Bow{}).remove<Fallen>();
}

void recover(Room& room, Entity archer, Fallen& fallen) {
  fallen.back_in -= room.time_step();
  if (fallen.back_in <= 0) send_to_camp(room, archer);
}

}  // namespace arena
