#pragma once

#include <gmock/gmock.h>

#include <string>

#include "games/ledger_game.hpp"
#include "support/live_client.hpp"
#include "support/process.hpp"
#include "support/running_server.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

inline const std::string key_text = "a key of thirty-two bytes or more";

inline auto RefusedFor(const std::string& cause, const std::string& text) {
  return testing::AllOf(testing::Field("cause", &CloseReason::cause, cause),
                        testing::Field("text", &CloseReason::text, HasSubstr(text)));
}

/// The ledger game, whose players each get a Remark with their name and their ticket.
inline Simulation named_ledger() {
  return {ledger::schema(), [](Room& room) {
            ledger::rules(room);
            room.on_join([](Player player, const ledger::Ticket& ticket) {
              player.entity().set(ledger::Remark{std::string(player.name()) + " " + ticket.code});
            });
          }};
}

inline std::string remark_of(Client& client) {
  await_connection(client);
  return client.entity().value().get<ledger::Remark>().text;
}

}  // namespace tickwire::test
