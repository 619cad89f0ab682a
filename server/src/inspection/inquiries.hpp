// What every feed does with a spectator's inquiries.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/session/client_frame.hpp"
#include "server/session/session.hpp"
#include "tickwire/v1/inspection.pb.h"

namespace tickwire::detail {

/// Who is in a room, in its feed's terms.
struct Attendees {
  struct Client {
    Session* session;
    /// 0 for a spectator.
    std::uint32_t player = 0;
  };
  struct Player {
    std::uint32_t number;
    std::string_view name;
    bool away = false;
  };

  std::vector<Client> clients;
  std::vector<Player> players;
  /// What the room is waiting for, if it is held.
  std::string hold;
  /// As in v1::Census.
  std::uint32_t only_player = 0;
};

/// Nothing if the frame has none. Throws if it is malformed.
std::optional<v1::Inquiry> inquiry_in(const ClientFrame& frame);

void send_finding(Session& session, const v1::Finding& finding);
void send_failure(Session& session, std::uint32_t serial, const std::string& reason);

/// Answers a census, and fails any other inquiry as one that needs a recording. It counts against
/// the asker's rate, and so may close that session.
void answer_inquiry(Session& asker, const v1::Inquiry& inquiry, Attendees attendees);

}  // namespace tickwire::detail
