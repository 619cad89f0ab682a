#include <boost/algorithm/string/replace.hpp>
#include <tickwire/random.hpp>

#include "admission/token_reader.hpp"
#include "identity_provider.hpp"
#include "server/admission/guarded_game.hpp"

namespace tickwire::test {
namespace {

class ProvidersTokens : public testing::Test {
 protected:
  // The player's name and join data, or else the cause and the reason of its refusal.
  static std::string fate_of(RunningServer& server, const std::string& token) {
    Client client{ledger::schema(), server->address(), {.name = "x", .token = token}};
    poll_until(client, [&] { return client.state() != ClientState::connecting; });
    const auto& refusal = client.close_reason();
    return refusal ? refusal->cause + ": " + refusal->text : remark_of(client);
  }

  Json jwk(const std::string& name, const Json& changes = Json::object()) const {
    Json key = Json::parse(folder.read(name + ".jwk"));
    key.merge_patch(changes);
    return key;
  }
  static std::string set_of(const std::vector<Json>& keys) { return Json{{"keys", keys}}.dump(2); }
  ServerOptions trusting(const std::string& text) const {
    return {.auth_public_key = folder.write("keys", text)};
  }
  std::string es256(const Json& changes = Json::object(), const Json& header = Json::object()) {
    return provider.sign("ec", "ES256", changes, header);
  }

  ScratchFolder folder;
  IdentityProvider provider{folder};
  const std::string admitted = "ann none";
  const std::time_t now = std::time(nullptr);
};

TEST_F(ProvidersTokens, KeysAreReadAsProvidersAndPeopleSaveThem) {
  const auto made_by_openssl = [&](Words words) {
    words.insert(words.begin(), "openssl");
    return run(words, {.folder = folder.path()}).out;
  };
  const std::string both = folder.read("rsa.pem") + folder.read("ec.pem");
  const std::string set =
      set_of({jwk("p384"), jwk("weak", {{"use", "enc"}}), jwk("weak", {{"alg", "RSA-OAEP"}}),
              Json{{"kty", "OKP"}}, jwk("next"), jwk("ec"), jwk("rsa", {{"use", "sig"}})});
  for (const std::string& text :
       {both, "\xEF\xBB\xBF" + boost::replace_all_copy(both, "\n", " \r\n"),
        "# the provider's keys\n" + folder.read("p384.pem") + folder.read("weak.pem") +
            both.substr(0, both.size() - 1),
        made_by_openssl({"rsa", "-in", "rsa.key", "-RSAPublicKey_out"}) +
            made_by_openssl({"req", "-x509", "-key", "ec.key", "-subj", "/CN=provider"}),
        set, "\xEF\xBB\xBF\r\n" + boost::replace_all_copy(set, "\n", "\r\n")}) {
    SCOPED_TRACE(text);
    RunningServer server{named_ledger(), trusting(text)};
    EXPECT_EQ(fate_of(server, provider.sign("rsa", "RS256")), admitted);
    EXPECT_EQ(fate_of(server, es256()), admitted);
    EXPECT_EQ(fate_of(server, es256(Json::object(), {{"kid", "ec"}})), admitted);
  }
  RunningServer server{named_ledger(), trusting(jwk("ec").dump())};
  EXPECT_EQ(fate_of(server, es256()), admitted);
}

TEST_F(ProvidersTokens, AFileWithoutAGoodKeyIsRefusedAtTheStart) {
  for (const auto& [text, reason] : std::map<std::string, std::string>{
           {"", "neither PEM nor JWKS"},
           {key_text, "neither PEM nor JWKS"},
           {folder.read("ec.key"), "this is a private key"},
           {set_of({jwk("ec", {{"d", "AQ"}})}), "this is a private key"},
           {folder.read("weak.pem"), "2,048 bits or more"},
           {folder.read("p384.pem"), "no key for RS256"},
           {folder.read("rsa.pem").substr(0, 200), "not valid"},
           {set_of({}), "no key for RS256"},
           {R"({"keys": [7, "x", null]})", "no key for RS256"},
           {R"({"issuer": "https://id.example"})", "no key for RS256"},
           {set_of({jwk("rsa", {{"n", nullptr}})}), R"(needs "n")"},
           {set_of({jwk("ec", {{"x", "é"}})}), R"(needs "x")"},
           {set_of({jwk("ec", {{"x", "AQ"}})}), "not valid"},
           {set_of({jwk("ec", {{"kid", 7}})}), "is not a string"},
           {set_of({jwk("ec")}).substr(0, 50), "line "}}) {
    EXPECT_THAT(
        [&] { const RunningServer server(named_ledger(), trusting(text)); },
        testing::ThrowsMessage<Error>(testing::AllOf(HasSubstr("keys: "), HasSubstr(reason))))
        << text;
  }
}

TEST_F(ProvidersTokens, TheKeyDecidesTheAlgorithm) {
  RunningServer server{named_ledger(), trusting(set_of({jwk("rsa"), jwk("ec")}))};
  EXPECT_THAT(fate_of(server, provider.sign("keys", "HS256")),
              HasSubstr("token_invalid: the token is not a JWT of ES256 or RS256"));
  EXPECT_THAT(fate_of(server, provider.sign("rsa", "PS256")), HasSubstr(R"(algorithm is "PS256")"));
  EXPECT_THAT(fate_of(server, provider.sign("next", "ES256")), HasSubstr("wrong signature"));
  EXPECT_THAT(
      fate_of(server, provider.sign("next", "ES256", Json::object(), {{"jwk", jwk("next")}})),
      HasSubstr("wrong signature"));
  EXPECT_THAT(fate_of(server, es256(Json::object(), {{"kid", "next"}})),
              HasSubstr("names a key that this server lacks"));

  RunningServer with_a_secret{named_ledger(), {.auth_key = AuthKey(key_text)}};
  EXPECT_THAT(fate_of(with_a_secret, provider.sign("rsa", "RS256")),
              HasSubstr("--auth-public-key"));

  ServerOptions options = trusting(folder.read("ec.pem"));
  options.auth_key = AuthKey(key_text);
  RunningServer with_both{named_ledger(), options};
  EXPECT_EQ(fate_of(with_both, es256()), admitted);
  EXPECT_EQ(fate_of(with_both, AuthKey(key_text).sign({.name = "ann"})), admitted);
}

TEST_F(ProvidersTokens, NoChangeToOneChangesWhatItSays) {
  detail::TokenReader reader{trusting(set_of({jwk("rsa"), jwk("ec")})), detail::make_logger("off")};
  const std::array tokens{es256(), provider.sign("rsa", "RS256")};
  Random random{22};
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    std::string token = tokens.at(random() % 2);
    token[random() % token.size()] = static_cast<char>(random() % (round % 2 == 0 ? 128 : 256));
    try {
      const Claims claims = reader.read(token, std::chrono::system_clock::now()).claims;
      // Base64 has several ways to write the same signature.
      EXPECT_EQ(claims.name, "ann");
      EXPECT_THAT(tokens,
                  testing::Contains(testing::StartsWith(token.substr(0, token.rfind('.')))));
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 570);
}

TEST_F(ProvidersTokens, TheAudienceAndTheIssuerAreCheckedWhenGiven) {
  ServerOptions options = trusting(folder.read("ec.pem"));
  options.auth_audience = "game";
  options.auth_issuer = "https://id.example/";
  RunningServer server{named_ledger(), options};
  const auto fate = [&](const Json& audience, const Json& issuer = "https://id.example/") {
    return fate_of(server, es256({{"aud", audience}, {"iss", issuer}}));
  };
  EXPECT_EQ(fate("game"), admitted);
  EXPECT_EQ(fate(Json::array({"shop", "game"})), admitted);
  EXPECT_EQ(fate("gamer"),
            R"(token_invalid: the token's "aud" is "gamer", and this server takes only "game")");
  for (const Json& other : {Json(), Json::array(), Json::array({"shop"}), Json{{"a", "game"}}}) {
    EXPECT_THAT(fate(other), HasSubstr(R"(the token's "aud" is)")) << other;
  }
  EXPECT_THAT(fate("game", "https://id.example"), HasSubstr(R"("iss" is "https://id.example",)"));
  EXPECT_THAT(fate("game", nullptr), HasSubstr(R"("iss" is missing)"));
  EXPECT_THAT(server.log(), Not(HasSubstr("without --auth-audience")));
}

TEST_F(ProvidersTokens, WhatIsOnlySuspectDrawsOneWarning) {
  RunningServer server{named_ledger(), {.auth_key = AuthKey(key_text)}};
  folder.write("secret", key_text);
  EXPECT_EQ(fate_of(server, provider.sign("secret", "HS256")), admitted);
  EXPECT_THAT(server.log(), Not(HasSubstr("warning")));
  for (int i = 0; i < 3; ++i) {
    const Json claims{{"aud", "shop"}, {"iss", "other"}, {"exp", now * 1000}};
    EXPECT_EQ(fate_of(server, provider.sign("secret", "HS256", claims)), admitted);
  }
  for (const char* warning : {R"(for the audience "shop")", "seems to be in milliseconds"}) {
    EXPECT_THAT(lines_of(server.log()), testing::Contains(HasSubstr(warning)).Times(1));
  }
}

TEST_F(ProvidersTokens, TheHeaderSaysWhatKindItIs) {
  ServerOptions options = trusting(folder.read("ec.pem"));
  options.auth_key = AuthKey::from_file(folder.write("secret", key_text));
  RunningServer server{named_ledger(), options};
  for (const auto& [key, algorithm] : {std::pair("ec", "ES256"), std::pair("secret", "HS256")}) {
    const auto fate = [&, name = key, kind = algorithm](const Json& header) {
      return fate_of(server, provider.sign(name, kind, Json::object(), header));
    };
    for (const Json& type : {Json("at+jwt"), Json("application/AT+JWT"), Json("jwt"), Json()}) {
      EXPECT_EQ(fate({{"typ", type}}), admitted) << type;
    }
    EXPECT_THAT(fate({{"typ", "logout+jwt"}}), HasSubstr(R"("typ" is "logout+jwt")"));
    EXPECT_THAT(fate({{"crit", {"tenant"}}, {"tenant", 1}}), HasSubstr(R"("crit")"));
  }
}

TEST_F(ProvidersTokens, ClocksMayDifferALittle) {
  ServerOptions options = trusting(folder.read("ec.pem"));
  options.auth_key = AuthKey::from_file(folder.write("secret", key_text));
  detail::TokenReader reader{options, detail::make_logger("off")};
  const auto expired_at = [&](const std::string& token, std::time_t time) {
    return reader.read(token, std::chrono::system_clock::from_time_t(time)).expired;
  };
  const Json lifetime{{"nbf", 1000}, {"exp", 2000}};
  const std::string own = provider.sign("secret", "HS256", lifetime);
  const std::string foreign = es256(lifetime);
  for (const std::string& token : {own, foreign}) {
    EXPECT_FALSE(expired_at(token, 970));
    EXPECT_THAT([&] { expired_at(token, 969); },
                testing::ThrowsMessage<Error>(HasSubstr("not valid yet, for another 31 s")));
  }
  EXPECT_FALSE(expired_at(own, 1999));
  EXPECT_TRUE(expired_at(own, 2000));
  EXPECT_FALSE(expired_at(foreign, 2029));
  EXPECT_TRUE(expired_at(foreign, 2030));
  EXPECT_THAT([&] { expired_at(es256({{"nbf", now * 1000}}), now); },
              testing::ThrowsMessage<Error>(HasSubstr("milliseconds")));
}

TEST_F(ProvidersTokens, ASignerMayReadTheKeysFileInItsOwnWay) {
  for (const std::string& text :
       {key_text + "\n", key_text + "  \r\n", "\xEF\xBB\xBF" + key_text}) {
    RunningServer server{named_ledger(),
                         {.auth_key = AuthKey::from_file(folder.write("as saved", text))}};
    folder.write("trimmed", key_text);
    folder.write("other", key_text + "x");
    EXPECT_EQ(fate_of(server, provider.sign("as saved", "HS256")), admitted);
    EXPECT_EQ(fate_of(server, provider.sign("trimmed", "HS256")), admitted);
    EXPECT_THAT(fate_of(server, provider.sign("other", "HS256")), HasSubstr("wrong signature"));
  }
}

TEST_F(ProvidersTokens, TheNameAndTheRoleCanComeFromElsewhere) {
  const std::string token = es256({{"sub", "id|7"}, {"role", "authenticated"}});
  ServerOptions options = trusting(folder.read("ec.pem"));
  RunningServer strict{named_ledger(), options};
  EXPECT_THAT(fate_of(strict, token), HasSubstr("--auth-default-role"));

  Simulation game = named_ledger();
  game.admit = [](Applicant& applicant) {
    auto custom = applicant.claims.value().custom;
    applicant.join_json = Json{{"code", custom["name"] + "/" + custom["role"]}}.dump();
    return std::nullopt;
  };
  options.auth_name_claim = "sub";
  options.auth_default_role = Role::player;
  RunningServer server{game, options};
  EXPECT_EQ(fate_of(server, token), "id|7 ann/authenticated");
  EXPECT_EQ(fate_of(server, es256({{"sub", "8"}, {"name", nullptr}, {"role", nullptr}})), "8 /");
  EXPECT_THAT(fate_of(server, es256()), HasSubstr(R"(needs a string as its "sub")"));
  EXPECT_THAT(fate_of(server, es256({{"sub", "9"}, {"role", "spectator"}})),
              HasSubstr("token_role"));
}

TEST_F(ProvidersTokens, TheProgramTakesAllOfItAsFlags) {
  const StockServer server{{"arena", "--auth-public-key", folder / "rsa.jwk", "--auth-audience",
                            "game", "--auth-issuer", "id", "--auth-name-claim", "sub",
                            "--auth-default-role", "spectator"}};
  const auto watch = [&](const char* audience) {
    const Json claims{{"aud", audience}, {"iss", "id"}, {"sub", "7"}, {"role", nullptr}};
    return run(client({"state", server.address, "--token", provider.sign("rsa", "RS256", claims)}));
  };
  EXPECT_EQ(watch("game").status, 0);
  EXPECT_TRUE(failed_with(watch("shop"), 1, R"("aud" is "shop")"));

  const Words start{TICKWIRE_SERVER, "run", "arena", "--listen", "off", "--ticks", "0"};
  for (const char* name : {"PUBLIC_KEY", "AUDIENCE", "ISSUER"}) {
    EXPECT_TRUE(
        failed_with(run(start, {.environment = {{std::string("TICKWIRE_AUTH_") + name, ""}}}), 2,
                    "is set but empty"));
  }
  EXPECT_TRUE(failed_with(run(start, {.environment = {{"TICKWIRE_AUTH_AUDIENCE", "game"}}}), 2,
                          "no token is read"));
}

}  // namespace
}  // namespace tickwire::test
