#include "host/room_router.hpp"

#include <algorithm>
#include <boost/asio/post.hpp>

#include "admission/secrets.hpp"
#include "game/settings.hpp"
#include "host/room_names.hpp"
#include "live/origin.hpp"
#include "live/room_checks.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

// A save that cannot be read knows nobody. Opening its room reports why.
v1::SavedRoom saved_room_or_none(const RoomOptions& room) {
  try {
    return read_saved_room(room);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

RoomRouter::RoomRouter(const RoomContext& context, RoomDirectory& directory,
                       const EndedRooms& ended, const RoomMaker& make_room,
                       const Simulation* simulation)
    : context_(context),
      options_(context.options),
      directory_(directory),
      ended_(ended),
      make_room_(make_room) {
  if (!many() || !options_.rooms.open_on_join) return;
  check_room_name(options_.room.name);
  check_room_pattern(options_.room);
  check_room_options(options_.room);
  if (simulation != nullptr) check_room_scene(simulation->schema, without_own_scene(options_.room));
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
  Session& session = connection->session();
  const v1::Hello& hello = *session.application();
  const std::string name = hello.room().empty() ? options_.room.name : hello.room();
  // First, since another room may have that name by now.
  if (many() ? ended_.tell_own_client(name, session, std::chrono::steady_clock::now())
             : ended_.tell_anyone(session)) {
    return context_.turn_back(connection, std::nullopt);
  }
  if (const auto found = directory_.find_asked(name)) return found->take(connection);
  if (!many()) throw ServerStopping(!options_.room.save.empty());
  if (!options_.rooms.open_on_join || hello.inspects() || hello.see_as() != 0) {
    throw Refused(Refusal::room, "there is no room " + quote(name));
  }
  const bool resumes = hello.role() == v1::ROLE_PLAYER && !hello.secret().empty();
  if (!resumes) session.require_may_join();
  try {
    check_room_name(name);
  } catch (const OptionError& error) {
    throw Refused(Refusal::room, error.what());
  }
  RoomOptions wanted = with_file_names(options_from_pattern(options_.room, name));
  if (!resumes) return open_for(connection, wanted);
  // It reads the room's save, which the listener's thread must not wait for.
  boost::asio::post(context_.threads.workers(), [this, connection, room = std::move(wanted)] {
    try {
      reopen_for(connection, room);
    } catch (const Refused& refused) {
      context_.turn_back(connection, refused);
    } catch (const ServerStopping& error) {
      connection->session().close(error.code, error.what());
      context_.turn_back(connection, std::nullopt);
    }
  });
}

void RoomRouter::open_for(const std::shared_ptr<SessionConnection>& connection,
                          const RoomOptions& room) {
  const auto [hosted, is_new] = directory_.find_or_add(room);
  if (is_new) hosted->start_later(maker_of(room));
  hosted->take(connection);
}

// For a player that brings a secret. If the save has that player, it needs no fresh token.
void RoomRouter::reopen_for(const std::shared_ptr<SessionConnection>& connection,
                            const RoomOptions& room) {
  if (const auto found = directory_.find(room.name)) return found->take(connection);
  Session& session = connection->session();
  const v1::Hello& hello = *session.application();
  const bool has_save = Origin::has_save(room);
  const v1::SavedRoom saved = has_save ? saved_room_or_none(room) : v1::SavedRoom();
  Fates fates;
  // One that has only its secret is told by the room, which remembers that it has been.
  if (hello.run() != 0) fates.restore(saved);
  const bool seated = std::ranges::count(saved.players(), hash_secret(hello.secret()),
                                         &v1::SavedPlayer::secret_hash) != 0;
  if (auto fate = fates.find(hello)) {
    session.tell(std::move(fate));
  } else if (seated && saved.has_result()) {
    session.close(CloseCode::finished, saved.result());
  } else {
    if (!seated) session.require_may_join();
    if (has_save || hello.run() == 0) return open_for(connection, room);
    session.close(CloseCode::expired, "the room that this player was in is gone; join afresh");
  }
  context_.turn_back(connection, std::nullopt);
}

}  // namespace tickwire::detail
