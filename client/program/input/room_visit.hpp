// What the subcommands that follow a server have in common.
#pragma once

#include <string>

#include "cli/logging.hpp"
#include "client/session/client_session.hpp"
#include "net/address.hpp"

namespace tickwire::detail {

/// Whether the server or the client meant it to end this way.
bool is_clean_stop(CloseCode code);
/// One line for a person.
std::string describe(const CloseReason& reason);
/// Throws if the mirror has disagreed with the server, or the recording has stopped.
void require_sound(ClientSession& session);
/// Warns if the session is on TCP although its address asks for QUIC.
void note_fallback(const ClientSession& session, const Address& address, spdlog::logger& log);

/// A spectator that never reconnects.
class RoomVisit {
 public:
  RoomVisit(const Address& address, const ClientSessionOptions& options);

  /// Waits for the next tick. Throws if the connection ends first, saying that it was `awaited`.
  void advance(const std::string& awaited = {});
  const ClientSession& session() const { return session_; }

 private:
  ClientSession session_;
  bool started_ = false;
};

}  // namespace tickwire::detail
