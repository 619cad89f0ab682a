#include "server/admission/admission_control.hpp"

#include <spdlog/logger.h>

#include <boost/algorithm/string/trim.hpp>
#include <utility>

#include "admission/hello_schema.hpp"
#include "admission/token_reader.hpp"
#include "game/settings.hpp"
#include "replication/codec/framing.hpp"
#include "schema/json/json_text.hpp"
#include "schema/typed/local_schema.hpp"
#include "tickwire/detail/thrown_text.hpp"
#include "tickwire/simulation.hpp"
#include "tickwire/v1/session.pb.h"
#include "web/path_prefix.hpp"

namespace tickwire::detail {

AdmissionControl::AdmissionControl(const ServerOptions& options, Logger log,
                                   const Simulation* simulation)
    : limits_(options.limits),
      queued_bytes_(options.room.limits.queued_bytes),
      log_(std::move(log)),
      tokens_(TokenReader::of(options, log_)),
      path_prefix_(canonical_prefix(options.path_prefix)),
      allow_spectators_(options.allow_spectators),
      default_room_(options.room.name) {
  if (simulation != nullptr) {
    game_check_ = simulation->admit;
    own_schema_ = std::make_unique<v1::Schema>();
    LocalSchema(simulation->schema, SchemaForm::client).wire().to_proto(*own_schema_);
  }
  if (tokens_ && allow_spectators_) {
    throw OptionError("with a key a spectator needs a token, so they cannot all be allowed too");
  }
}

AdmissionControl::~AdmissionControl() = default;

Restrictions AdmissionControl::check(v1::Hello& hello, const Peer& peer) {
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
  if (hello.see_as() != 0 && hello.role() != v1::ROLE_SPECTATOR) {
    throw Refused(Refusal::hello, "only a spectator can see as another player");
  }

  hello.set_room(std::string(without_prefix('/' + hello.room(), path_prefix_).substr(1)));
  Restrictions restrictions;
  std::optional<Claims> claims;
  if (tokens_) {
    claims = check_token(hello, restrictions);
  } else if (!allow_spectators_ && !peer.on_loopback_port) {
    restrictions.watching.emplace(Refusal::spectator,
                                  "this server admits no spectators on this port, since they see "
                                  "everything; it needs --allow-spectators or --auth-key");
  }
  hello.clear_token();
  if (hello.role() == v1::ROLE_SPECTATOR && restrictions.watching) {
    throw Refused(*restrictions.watching);
  }
  if (counters_.clients >= limits_.clients) {
    throw Refused(Refusal::clients,
                  fmt::format("the server is full: it takes {} clients", limits_.clients));
  }
  if (hello.has_schema()) check_schema(hello);
  if (game_check_) ask_game(hello, peer.host, std::move(claims));
  return restrictions;
}

void AdmissionControl::check_schema(v1::Hello& hello) const {
  if (own_schema_ && hello.schema().game() == own_schema_->game()) {
    return check_hello_schema(hello.schema(), *own_schema_);
  }
  // No command will be read with it, so only its name is worth its memory.
  const std::unique_ptr<v1::Schema> whole{hello.release_schema()};
  hello.mutable_schema()->set_game(whole->game());
}

Claims AdmissionControl::check_token(v1::Hello& hello, Restrictions& restrictions) const {
  // A token that was pasted, or read from a file, often ends in a line break.
  const std::string token = boost::trim_copy_if(hello.token(), boost::is_any_of(" \t\r\n"));
  if (token.empty()) {
    throw Refused(Refusal::token_missing, "this server needs a token, and the client gave none");
  }
  TokenReader::Reading reading;
  try {
    reading = tokens_->read(token, std::chrono::system_clock::now());
  } catch (const Error& error) {
    throw Refused(Refusal::token_invalid, error.what());
  }

  const Claims& claims = reading.claims;
  const bool plays = hello.role() == v1::ROLE_PLAYER;
  if (reading.expired) {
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
    restrictions.watching.emplace(
        Refusal::token_role,
        std::string("the token's role is player, and only a spectator may see everything; ") +
            (hello.inspects() ? "get a spectator's token" : "join a live room with a name"));
  } else if (plays) {
    throw Refused(Refusal::token_role,
                  "the token's role is spectator; get a player's token, or else only watch");
  }
  hello.set_name(claims.name);
  return claims;
}

void AdmissionControl::ask_game(v1::Hello& hello, std::string_view host,
                                std::optional<Claims> claims) {
  Applicant applicant{.name = hello.name(),
                      .role = hello.role() == v1::ROLE_PLAYER ? Role::player : Role::spectator,
                      .room = hello.room().empty() ? default_room_ : hello.room(),
                      .build = hello.build(),
                      .host = std::string(host),
                      .claims = std::move(claims)};
  std::optional<std::string> refusal;
  try {
    refusal = game_check_(applicant);
  } catch (...) {
    // Its text was not written for clients.
    client_log_.warn(*log_, "the game's admission check threw: " + thrown_text());
    refusal = "the game's admission check failed";
  }
  if (refusal) throw Refused(Refusal::game_check, *refusal);
  if (applicant.join_json.empty()) return;
  hello.clear_join();
  hello.set_join_json(applicant.join_json);
}

void AdmissionControl::note_refusal(spdlog::logger& log, std::string_view peer,
                                    const Refused& refused) {
  ++counters_.refusals.at(static_cast<std::size_t>(refused.refusal));
  client_log_.warn(
      log, fmt::format("{}: closed: {} ({})", peer, refused.what(), name_of(refused.refusal)));
}

}  // namespace tickwire::detail
