#include "host/room_router.hpp"

#include "game/settings.hpp"
#include "host/room_names.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

RoomRouter::RoomRouter(const ServerOptions& options, RoomDirectory& directory,
                       const RoomMaker& make_room)
    : options_(options), directory_(directory), make_room_(make_room) {
  if (!many() || !options.rooms.open_on_join) return;
  check_room_name(options.room.name);
  check_room_pattern(options.room);
}

HostedRoom::FeedMaker RoomRouter::maker_of(RoomOptions room) const {
  return [this, wanted = std::move(room)](const Logger& room_log, Executor executor) {
    return make_room_(many() ? with_files_prepared(wanted) : wanted, room_log, std::move(executor));
  };
}

std::shared_ptr<Feed> RoomRouter::open(const RoomOptions& options) {
  if (many()) check_room_name(options.name);
  const RoomOptions wanted = many() ? with_file_names(options) : options;
  const auto [room, is_new] = directory_.find_or_add(wanted);
  if (!is_new) throw Error("there is a room " + quote(options.name) + " already");
  return room->start(maker_of(wanted));
}

void RoomRouter::route(const std::shared_ptr<SessionConnection>& connection) {
  const std::string& asked = connection->session().application()->room();
  if (const auto found = directory_.find_asked(asked)) return found->take(connection);
  if (!many()) throw ServerStopping(!options_.room.save.empty());
  const std::string name = asked.empty() ? options_.room.name : asked;
  if (!options_.rooms.open_on_join) throw Refused(Refusal::room, "there is no room " + quote(name));
  connection->session().require_may_join();
  try {
    check_room_name(name);
  } catch (const OptionError& error) {
    throw Refused(Refusal::room, error.what());
  }
  const RoomOptions wanted = with_file_names(options_from_pattern(options_.room, name));
  const auto [room, is_new] = directory_.find_or_add(wanted);
  if (is_new) room->start_later(maker_of(wanted));
  room->take(connection);
}

}  // namespace tickwire::detail
