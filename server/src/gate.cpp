#include "gate.hpp"

#include <spdlog/logger.h>

#include <utility>

#include "framing.hpp"
#include "hello_schema.hpp"
#include "json_text.hpp"
#include "local_schema.hpp"
#include "settings.hpp"
#include "tickwire/simulation.hpp"
#include "tickwire/v1/session.pb.h"
#include "token_reader.hpp"

namespace tickwire::detail {
namespace {

// A token that was pasted, or read from a file, often ends in a line break.
std::string_view trim_token(std::string_view token) {
  constexpr std::string_view blanks = " \t\r\n";
  token.remove_prefix(std::min(token.find_first_not_of(blanks), token.size()));
  return token.substr(0, token.find_last_not_of(blanks) + 1);
}

}  // namespace

Gate::Gate(const ServerOptions& options, Logger log, const Simulation* simulation)
    : limits_(options.limits),
      queued_bytes_(options.room.limits.queued_bytes),
      log_(std::move(log)),
      allow_spectators_(options.allow_spectators),
      default_room_(options.room.name) {
  if (simulation != nullptr) {
    game_check_ = simulation->admit;
    own_schema_ = std::make_unique<v1::Schema>();
    LocalSchema(simulation->schema, SchemaForm::client).wire().to_proto(*own_schema_);
  }
  if (!options.auth_key) return;
  if (allow_spectators_) {
    throw OptionError("with a key a spectator needs a token, so they cannot all be allowed too");
  }
  key_ = options.auth_key;
}

Gate::~Gate() = default;

Restrictions Gate::check(v1::Hello& hello, const Peer& peer) {
  if (peer.refusal) throw Refused(*peer.refusal);
  if (hello.version() != protocol_version) {
    throw Refused(Refusal::version,
                  fmt::format("the client speaks protocol version {}, and this server speaks "
                              "version {}",
                              hello.version(), protocol_version));
  }
  if (!v1::Role_IsValid(hello.role())) {
    throw Refused(Refusal::hello, "this server does not know that role");
  }
  if (!v1::Encoding_IsValid(hello.encoding())) {
    throw Refused(Refusal::hello, "this server does not know that encoding");
  }

  Restrictions restrictions;
  std::optional<Claims> claims;
  if (key_) {
    claims = read_token(*key_, hello, restrictions);
  } else if (!allow_spectators_ && !peer.on_loopback_port) {
    restrictions.watching.emplace(Refusal::spectator,
                                  "this server admits no spectators on this port, since they see "
                                  "everything; it needs --allow-spectators or --auth-key");
  }
  hello.clear_token();
  if (hello.role() == v1::ROLE_SPECTATOR && restrictions.watching) {
    throw Refused(*restrictions.watching);
  }
  if (tally_.clients >= limits_.clients) {
    throw Refused(Refusal::clients,
                  fmt::format("the server is full: it takes {} clients", limits_.clients));
  }
  if (hello.has_schema()) check_schema(hello);
  if (game_check_) ask_game(hello, peer.host, std::move(claims));
  return restrictions;
}

void Gate::check_schema(v1::Hello& hello) const {
  if (own_schema_ && hello.schema().game() == own_schema_->game()) {
    return check_hello_schema(hello.schema(), *own_schema_);
  }
  // No command will be read with it, so only its name is worth its memory.
  const std::unique_ptr<v1::Schema> whole{hello.release_schema()};
  hello.mutable_schema()->set_game(whole->game());
}

Claims Gate::read_token(const AuthKey& key, v1::Hello& hello, Restrictions& restrictions) const {
  const std::string_view token = trim_token(hello.token());
  if (token.empty()) {
    throw Refused(Refusal::token_missing, "this server needs a token, and the client gave none");
  }
  const auto now = std::chrono::system_clock::now();
  Claims claims;
  try {
    claims = TokenReader::read(key, token, now);
  } catch (const Error& error) {
    throw Refused(Refusal::token_invalid, error.what());
  }

  const bool plays = hello.role() == v1::ROLE_PLAYER;
  if (now >= claims.expires) {
    restrictions.joining.emplace(Refusal::token_expired, "the token has expired; get a new one");
    if (!plays || hello.secret().empty()) throw Refused(*restrictions.joining);
  }
  if (!claims.room.empty()) {
    const std::string& wanted = hello.room().empty() ? default_room_ : hello.room();
    if (claims.room != wanted) {
      throw Refused(Refusal::token_room, "the token is for the room " + quote(claims.room) +
                                             ", not for " + quote(wanted));
    }
    hello.set_room(claims.room);
  }
  if (claims.role == Role::player) {
    restrictions.watching.emplace(Refusal::token_role,
                                  "the token's role is player, and only a spectator may see "
                                  "everything; join a live room with a name");
  } else if (plays) {
    throw Refused(Refusal::token_role, "the token's role is spectator; join without a name");
  }
  hello.set_name(claims.name);
  return claims;
}

void Gate::ask_game(v1::Hello& hello, std::string_view host, std::optional<Claims> claims) {
  Applicant applicant{.name = hello.name(),
                      .role = hello.role() == v1::ROLE_PLAYER ? Role::player : Role::spectator,
                      .room = hello.room().empty() ? default_room_ : hello.room(),
                      .build = hello.build(),
                      .host = std::string(host),
                      .claims = std::move(claims)};
  std::optional<std::string> refusal;
  try {
    refusal = game_check_(applicant);
  } catch (const std::exception& error) {
    // Its text was not written for clients.
    client_log_.warn(*log_, std::string("the game's admission check threw: ") + error.what());
    refusal = "the game's admission check failed";
  }
  if (refusal) throw Refused(Refusal::game_check, *refusal);
  if (applicant.join_json.empty()) return;
  hello.clear_join();
  hello.set_join_json(applicant.join_json);
}

void Gate::note_refusal(spdlog::logger& log, std::string_view peer, const Refused& refused) {
  ++tally_.refusals.at(static_cast<std::size_t>(refused.refusal));
  client_log_.warn(
      log, fmt::format("{}: closed: {} ({})", peer, refused.what(), name_of(refused.refusal)));
}

}  // namespace tickwire::detail
