#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <algorithm>
#include <csignal>
#include <tickwire/bots.hpp>

#include "guarded_game.hpp"

namespace tickwire::test {
namespace {

std::string base64url(std::string_view bytes) {
  std::vector<unsigned char> out(4 + (2 * bytes.size()));
  const int size = EVP_EncodeBlock(out.data(), reinterpret_cast<const unsigned char*>(bytes.data()),
                                   static_cast<int>(bytes.size()));
  std::string text(out.begin(), out.begin() + size);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

// As another program's library would make it.
std::string foreign_token(const std::string& payload, const std::string& algorithm = "HS256") {
  const std::string signed_part =
      base64url(R"({"alg":")" + algorithm + R"(","typ":"JWT"})") + "." + base64url(payload);
  std::string hash(32, '\0');
  HMAC(EVP_sha256(), key_text.data(), static_cast<int>(key_text.size()),
       reinterpret_cast<const unsigned char*>(signed_part.data()), signed_part.size(),
       reinterpret_cast<unsigned char*>(hash.data()), nullptr);
  return signed_part + "." + base64url(hash);
}

class Tokens : public testing::Test {
 protected:
  ServerOptions keyed() const { return {.http = "127.0.0.1:0", .auth_key = key}; }
  ClientOptions player(const Claims& claims) const {
    return {.name = "x", .token = key.sign(claims)};
  }

  ScratchFolder folder;
  std::string key_file = folder.write("auth.key", key_text + "\n");
  AuthKey key{key_text};
  const std::string claims_of_ann = R"({"name":"ann","role":"player","exp":4000000000})";
};

TEST_F(Tokens, TheNameInATokenTakesThePlaceOfTheClients) {
  RunningServer server{named_ledger(), keyed()};
  Client ann{ledger::schema(), server->address(), player({.name = "ann", .room = "default"})};
  EXPECT_EQ(remark_of(ann), "ann none");
  Client other{ledger::schema(),
               "ws://127.0.0.1:" + std::to_string(server->http_port()),
               {.name = "root", .token = foreign_token(claims_of_ann) + "\r\n"}};
  EXPECT_EQ(remark_of(other), "ann none");
}

TEST_F(Tokens, EachBadOneIsRefusedWithItsReason) {
  RunningServer server{named_ledger(), keyed()};
  const std::string good = foreign_token(claims_of_ann);
  const std::string header = good.substr(0, good.find('.') + 1);
  const std::string signature = good.substr(good.rfind('.'));
  const std::string altered =
      header + base64url(R"({"name":"eve","role":"player","exp":4e9})") + signature;
  const std::string bare = base64url(R"({"alg":"none"})") + "." + base64url(claims_of_ann) + ".";
  const auto past = std::chrono::system_clock::now() - 1s;
  struct Case {
    std::string token, cause, text;
  };
  for (const Case& each : std::vector<Case>{
           {"", "token_missing", "needs a token"},
           {"password", "token_invalid", "not a signed JWT"},
           {AuthKey(std::string(32, 'x')).sign({.name = "ann"}), "token_invalid",
            "wrong signature"},
           {altered, "token_invalid", "wrong signature"},
           {bare, "token_invalid", "unsigned"},
           {foreign_token(claims_of_ann, "none"), "token_invalid", "not a JWT of HS256"},
           {foreign_token("[1]"), "token_invalid", "token"},
           {foreign_token(R"({"name":"ann","role":"player"})"), "token_invalid", "\"exp\""},
           {foreign_token(R"({"name":"ann","role":"king","exp":4e9})"), "token_invalid",
            "\"role\""},
           {foreign_token(R"({"name":"ann","role":"player","exp":4e9,"nbf":3.9e9})"),
            "token_invalid", "not valid yet"},
           {std::string(9000, 'a'), "token_invalid", "longer than 8192"},
           {key.sign({.name = "ann", .expires = past}), "token_expired", "has expired"},
           {key.sign({.name = "ann", .room = "final"}), "token_room", "for the room \"final\""},
           {key.sign({.name = "ann", .role = Role::spectator}), "token_role",
            "role is spectator"}}) {
    SCOPED_TRACE(each.token.substr(0, 200));
    const CloseReason reason =
        refusal_of(ledger::schema(), server->address(), {.name = "ann", .token = each.token});
    EXPECT_EQ(reason.code, CloseCode::refused);
    EXPECT_THAT(reason, RefusedFor(each.cause, each.text));
  }
  EXPECT_THAT(refusal_of(ledger::schema(), server->address(), {.token = good}),
              RefusedFor("token_role", "only a spectator may see everything"));
  EXPECT_THAT(server.log(), Not(HasSubstr("joined")));
  EXPECT_THAT(server.log(), Not(HasSubstr("eyJ")));
}

TEST_F(Tokens, OneForARoomOpensOnlyThatRoom) {
  ServerOptions options = keyed();
  options.rooms.limit = 5;
  RunningServer server{named_ledger(), options};
  const ClientOptions ann = player({.name = "ann", .room = "a"});
  EXPECT_THAT(refusal_of(ledger::schema(), server->address() + "/b", ann),
              RefusedFor("token_room", "not for \"b\""));
  Client client{ledger::schema(), server->address() + "/a", ann};
  await_connection(client);
  EXPECT_THAT(server->room_names(), testing::ElementsAre("a"));
}

TEST_F(Tokens, APlayerResumesAfterItsTokenHasExpiredAndNoFileHoldsTheToken) {
  ServerOptions options = keyed();
  options.room.save = folder / "room.save";
  options.room.record = folder / "room.tickwire";
  std::optional<RunningServer> server{std::in_place, named_ledger(), options};
  const std::string address = (*server)->address();
  const ClientOptions credentials = player({.name = "ann"});
  Client ann{ledger::schema(), address, credentials};
  await_connection(ann);
  ann.set_token(key.sign({.name = "ann", .expires = std::chrono::system_clock::now() - 1s}));
  (*server)->stop();
  poll_until(ann, [&] { return ann.state() == ClientState::reconnecting; });
  server->join();
  server.reset();

  for (const char* file : {"room.save", "room.tickwire"}) {
    const std::string bytes = run({"zstd", "-dcf", folder / file}).out;
    EXPECT_THAT(bytes, HasSubstr("ann none"));
    EXPECT_THAT(bytes, Not(HasSubstr(credentials.token)));
  }
  options.listen = address.substr(address.find("//") + 2);
  options.log_level = "off";
  Server again{named_ledger(), options};
  auto running = std::async(std::launch::async, [&] { again.run(); });
  EXPECT_NO_THROW(await_connection(ann));
  EXPECT_EQ(ann.player(), PlayerId{1});
  again.stop();
  ann.leave();
  running.get();
}

TEST_F(Tokens, AGamesOwnCheckSeesTheClaimsAndTheBuild) {
  Simulation game = named_ledger();
  game.admit = [](Applicant& applicant) -> std::optional<std::string> {
    if (applicant.build != "v2") return "update to v2, " + applicant.name + " at " + applicant.host;
    applicant.join_json = R"({"code": ")" + applicant.claims.value().custom.at("seat") + "\"}";
    return std::nullopt;
  };
  RunningServer server{game, keyed()};
  const Schema current = [] {
    Schema schema = ledger::schema();
    schema.build("v2");
    return schema;
  }();
  EXPECT_THAT(refusal_of(ledger::schema(), server->address(), player({.name = "ann"})),
              RefusedFor("game_check", "update to v2, ann at 127.0.0.1"));
  EXPECT_THAT(refusal_of(current, server->address(), player({.name = "ann"})),
              RefusedFor("game_check", "admission check failed"));
  ClientOptions options = player({.name = "ann", .custom = {{"seat", "7"}}});
  options.join = ledger::Ticket{"forged"};
  Client ann{current, server->address(), options};
  EXPECT_EQ(remark_of(ann), "ann 7");
}

TEST_F(Tokens, AKeyFileIsReadAsPeopleSaveIt) {
  const Claims claims{.name = "ann"};
  for (const std::string& text :
       {key_text, key_text + "\r\n", "\xEF\xBB\xBF" + key_text + "\n\n"}) {
    EXPECT_EQ(AuthKey::from_file(folder.write("other.key", text)).sign(claims), key.sign(claims));
  }
  EXPECT_THAT([&] { AuthKey::from_file(folder.write("short.key", "hunter2\n")); },
              testing::ThrowsMessage<Error>(testing::AllOf(
                  HasSubstr("short.key: the key is too short"), Not(HasSubstr("hunter2")))));
}

TEST_F(Tokens, TheProgramsMakeAndTakeThem) {
  Process server{{TICKWIRE_SERVER, "run", "arena", "--listen", "127.0.0.1:0", "--auth-key",
                  key_file, "--log-level", "trace"}};
  const std::string address = server.read_address();
  const Finished token = run({TICKWIRE_SERVER, "token", "--auth-key", key_file, "--name", "caster",
                              "--role", "spectator"});
  ASSERT_EQ(token.status, 0) << token.err;
  EXPECT_EQ(run({TICKWIRE_CLIENT, "state", address, "--token", token.out}).status, 0);
  const Finished without = run({TICKWIRE_CLIENT, "state", address});
  EXPECT_EQ(without.status, 1);
  EXPECT_THAT(without.err, HasSubstr("needs a token"));
  const Finished bots = run({TICKWIRE_CLIENT, "bots", address, "--count", "3", "--duration", "0.2",
                             "--auth-key", key_file});
  EXPECT_EQ(bots.status, 0) << bots.err;
  server.signal(SIGTERM);
  EXPECT_THAT(server.wait().err, testing::AllOf(HasSubstr("joined as \"bot2\""),
                                                Not(HasSubstr("eyJ")), Not(HasSubstr(key_text))));
}

TEST_F(Tokens, AReplayShowsEverythingAndSoNeedsASpectatorsToken) {
  const std::string file = folder / "match.tickwire";
  ASSERT_EQ(run({TICKWIRE_SERVER, "run", "archery", "--listen", "off", "--fast", "--ticks", "5",
                 "--record", file})
                .status,
            0);
  Process server{
      {TICKWIRE_SERVER, "replay", file, "--listen", "127.0.0.1:0", "--auth-key", key_file}};
  const std::string address = server.read_address();
  const Finished as_player = run(
      {TICKWIRE_CLIENT, "watch", address, "--name", "ann", "--token", key.sign({.name = "ann"})});
  EXPECT_THAT(as_player.err, HasSubstr("only a spectator may see everything"));
  EXPECT_EQ(run({TICKWIRE_CLIENT, "watch", address, "--token",
                 key.sign({.name = "ann", .role = Role::spectator})})
                .status,
            0);
}

TEST(Spectators, NeedALoopbackPortOrLeave) {
  const auto loopback = [](RunningServer& server) {
    return "127.0.0.1:" + std::to_string(server->port());
  };
  RunningServer open{named_ledger(), {.listen = "0.0.0.0:0", .http = "127.0.0.1:0"}};
  EXPECT_THAT(refusal_of(ledger::schema(), loopback(open)),
              RefusedFor("spectator", "--allow-spectators"));
  Client ann{ledger::schema(), loopback(open), {.name = "ann"}};
  EXPECT_EQ(remark_of(ann), "ann none");
  Client viewer{ledger::schema(), "ws://127.0.0.1:" + std::to_string(open->http_port())};
  EXPECT_NO_THROW(await_connection(viewer));

  RunningServer allowing{named_ledger(), {.listen = "0.0.0.0:0", .allow_spectators = true}};
  Client spectator{ledger::schema(), loopback(allowing)};
  EXPECT_NO_THROW(await_connection(spectator));
}

}  // namespace
}  // namespace tickwire::test
