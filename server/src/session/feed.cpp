#include "server/session/feed.hpp"

#include "schema/json/json_text.hpp"
#include "server/admission/refusal.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

void require_room(const v1::Hello& hello, const std::string& room) {
  if (hello.room().empty() || hello.room() == room) return;
  const bool may_have_prefix = hello.room().find('/') != std::string::npos;
  throw Refused(
      Refusal::room,
      "there is no room " + quote(hello.room()) + " (known: " + room + ")" +
          (may_have_prefix ? "; under a proxy's path, the server needs --path-prefix" : ""));
}

void require_game(const std::string& asked, const std::string& game, const char* serves) {
  if (asked == game) return;
  throw Refused(Refusal::hello, "the client is for the game " + quote(asked) +
                                    ", and this server " + serves + " " + quote(game));
}

}  // namespace tickwire::detail
