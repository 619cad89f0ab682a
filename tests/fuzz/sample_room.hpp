#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fuzzed_game.hpp"
#include "game/game.hpp"
#include "replication/receive/wire_mirror.hpp"
#include "server/live/live_room.hpp"
#include "server/session/session.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::fuzz {

/// A room of the sample game, and a spectator who must be able to follow it whatever happens.
class SampleRoom {
 public:
  /// Throws Error if the scene or the save is refused.
  explicit SampleRoom(RoomOptions options = {});

  detail::LiveRoom& feed() { return *feed_; }
  std::unique_ptr<detail::Session> connect(detail::TimePoint now = {}, bool needs_token = false);
  /// It is a finding if the room fails, or the spectator's mirror does.
  void tick(detail::TimePoint now = {});

 private:
  void follow();

  std::unique_ptr<detail::LiveRoom> feed_;
  std::unique_ptr<detail::Session> spectator_;
  detail::WireMirror mirror_;
};

/// Takes what a session has to send.
std::vector<v1::ServerMessage> take_messages(detail::Session& session);

/// The key that tokens are signed with.
AuthKey sample_key();
/// The sample game's types, as its clients have them.
const detail::LocalSchema& sample_types();
/// A spectator's without a name.
v1::ClientMessage sample_hello(const std::string& name, v1::Encoding encoding = {});
v1::ClientMessage compact_hello(const std::string& name);
/// A client that says it, and then reports nothing, is soon thinned.
v1::ClientMessage thinned_hello(const std::string& name);
/// One of each type.
std::vector<v1::ClientMessage> sample_commands();

/// Plays a short match, and returns all that the client who said `hello` was sent.
std::vector<v1::ServerMessage> play_sample_match(const v1::ClientMessage& hello,
                                                 const RoomOptions& options = {});

/// Leaves out what differs from run to run, and what no C++ reader looks at.
void make_repeatable(v1::Welcome& welcome);
/// Nearly any change to a tick would otherwise end at its checksums.
void remove_checksums(v1::Tick& tick);

}  // namespace tickwire::fuzz
