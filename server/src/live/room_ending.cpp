#include "live/room_ending.hpp"

#include <algorithm>

#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

bool RoomEnding::tell_own_client(Session& session, const v1::Hello& hello) const {
  // A player that has been told may since have got its seat back, in a room made from the save.
  const std::shared_ptr<Fate> fate = fates.find(hello);
  if ((!fate || fate->sent) && std::ranges::count(runs, hello.run()) == 0) return false;
  tell(session, hello);
  return true;
}

void RoomEnding::tell(Session& session, const v1::Hello& hello) const {
  if (auto fate = fates.find(hello)) return session.tell(std::move(fate));
  session.close(code, reason);
}

RoomEnding::Seconds RoomEnding::awaited_time() const {
  return Seconds(static_cast<double>(std::max(fates.awaited_until(), tick) - tick) / tick_rate);
}

}  // namespace tickwire::detail
