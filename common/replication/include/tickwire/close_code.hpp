#pragma once

namespace tickwire {

/// Why a connection ended. Those above 0 are the numbers of the protocol, which may gain more.
enum class CloseCode {
  /// The connection could not be made, or was lost and could not be made again.
  unreachable = -1,
  /// The game or the recording is over.
  finished = 1,
  /// The server was stopped.
  stopped = 2,
  /// The server was stopped with its room saved, so a client can resume once it is back.
  restarting = 3,
  /// The game threw an exception, which stopped the room.
  failed = 4,
  /// The server or the game did not accept the client, or the two cannot work together.
  refused = 5,
  /// One end broke the protocol or a limit.
  protocol = 6,
  /// The client was silent for too long.
  idle = 7,
  /// The player stayed away past its grace period.
  expired = 8,
  /// The same player resumed on another connection.
  replaced = 9,
  /// The game removed the player.
  kicked = 10,
  /// The client asked to leave.
  left = 11,
  /// The server is full, or the client's address is over a limit. A later try may work.
  busy = 12,
};

}  // namespace tickwire
