#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "server/pacing/link_load.hpp"

namespace tickwire::v1 {
class Hello;
}

namespace tickwire::detail {

class ClientFrame;
class Session;
struct RoomEnding;

/// How the writing of a save or a recording is going.
enum class FileHealth { off, ok, failing };

/// What a feed that runs a game can tell of it. The maps and the failures are totals since it
/// began.
struct FeedFigures {
  std::size_t entities = 0;
  std::size_t players = 0;
  std::map<std::string, double> system_seconds;
  std::map<std::string, double> component_bytes;
  FileHealth save = FileHealth::off;
  FileHealth recording = FileHealth::off;
  std::uint64_t save_failures = 0;
  std::uint64_t starved_inputs = 0;
};

/// What sessions read from: a room, a recording or NATS. One thread at a time uses a feed and its
/// sessions. After any call, a session may have bytes to send.
class Feed {
 public:
  virtual ~Feed() = default;

  /// Welcomes the session, or throws the reason to refuse it.
  virtual void admit(Session& session, const v1::Hello& hello) = 0;
  /// Any later message of an admitted session. It throws if the message breaks the protocol.
  virtual void handle(Session& session, const ClientFrame& frame) = 0;
  /// An admitted session has closed or lost its connection. It is called once.
  virtual void release(Session& session) = 0;

  /// Ticks a second, or nothing if it should tick whenever it is ready.
  virtual std::optional<double> pace() const = 0;
  /// False while it is held: for clients to come, to answer or to read, or for the disk.
  virtual bool ready() = 0;
  /// Call it only if it is ready and has not ended. A game's failure ends it, and does not throw.
  virtual void tick(TimePoint now) = 0;
  /// Once it has, every admitted session is closed and new ones are refused.
  virtual bool ended() const = 0;
  /// Once it has ended: what to tell the clients that come back. Null if it keeps no players.
  virtual std::shared_ptr<const RoomEnding> ending() const { return nullptr; }
  /// Ends it now, because the server is stopping.
  virtual void stop() = 0;
  /// Ends it now, while the server goes on.
  virtual void close() { stop(); }
  /// After the end: waits until its files are written. Returns what went wrong in its life.
  virtual std::optional<std::string> finish() = 0;

  virtual FeedFigures figures() const { return {}; }
};

/// Each throws Refused if the hello asks for another one. `serves` is a verb, such as "hosts".
void require_room(const v1::Hello& hello, const std::string& room);
void require_game(const std::string& asked, const std::string& game, const char* serves);

}  // namespace tickwire::detail
