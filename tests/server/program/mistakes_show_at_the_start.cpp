#include <unistd.h>

#include <filesystem>
#include <tickwire/server.hpp>

#include "support/server_program.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

// A server that should have refused to start would otherwise never end.
class AtTheStart : public ServerProgramTest {
 protected:
  AtTheStart() { options.patience = std::chrono::seconds(20); }
};

TEST_F(AtTheStart, AnEmptyVariableNeverTurnsAProtectionOff) {
  ASSERT_EQ(host({"archery", "--ticks", "1", "--record", "match"}).status, 0);
  for (const char* name : {"TICKWIRE_AUTH_KEY", "TICKWIRE_TLS_CERT", "TICKWIRE_TLS_KEY"}) {
    options.environment[name] = "";
    for (Words words : {Words{"run", "archery"}, Words{"replay", "match"}}) {
      words.insert(words.begin(), TICKWIRE_SERVER);
      expect_refusal(run(words, options), 2, {name, "empty"});
    }
    options.environment.erase(name);
  }
}

TEST_F(AtTheStart, AFlagTakesThePlaceOfAnEmptyVariable) {
  options.environment["TICKWIRE_AUTH_KEY"] = "";
  const Finished result =
      host({"archery", "--ticks", "1", "--auth-key", folder.write("key", std::string(32, 'k'))});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, testing::Not(HasSubstr("empty")));
}

TEST_F(AtTheStart, AnyOtherEmptyVariableDrawsAWarning) {
  const Words names{"TICKWIRE_SAVE",       "TICKWIRE_FAST",       "TICKWIRE_MAX_CLIENTS",
                    "TICKWIRE_SET",        "TICKWIRE_ALLOW_HOST", "TICKWIRE_LOG_LEVEL",
                    "TICKWIRE_LOG_FORMAT", "AGONES_SDK_HTTP_PORT"};
  for (const std::string& name : names) options.environment[name] = "";
  const Finished result = host({"archery", "--ticks", "1"});
  EXPECT_EQ(result.status, 0);
  for (const std::string& name : names) {
    EXPECT_THAT(result.err, HasSubstr("warning: " + name + " is set but empty"));
  }
  options.environment = {{"TICKWIRE_TOKEN", ""}};
  Process server = start({"archery", "--listen", "127.0.0.1:0"});
  EXPECT_THAT(run({TICKWIRE_CLIENT, "state", server.read_address()}, options).err,
              HasSubstr("TICKWIRE_TOKEN is set but empty"));
}

TEST_F(AtTheStart, APublicKeyIsNoSecret) {
  const char* script = R"(set -e
    openssl genpkey -algorithm RSA -out private
    openssl pkey -in private -pubout -out pem
    openssl rsa -in private -RSAPublicKey_out -out pkcs1
    openssl pkey -in private -pubout -outform DER -out der
    openssl req -x509 -key private -subj /CN=x -out certificate
    openssl base64 -A -in der -out base64
    iconv -t UTF-16 pem >utf16)";
  ASSERT_EQ(run({"sh", "-c", script}, options).status, 0);
  folder.write("ssh", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + std::string(43, 'x') + " ann\n");
  const std::string jwk = R"({"kty": "RSA", "e": "AQAB", "n": "0vx7agoebGcQSuu"})";
  folder.write("jwk", jwk);
  folder.write("jwks", R"({"keys": [)" + jwk + "]}");
  for (const char* file :
       {"pem", "pkcs1", "der", "certificate", "base64", "utf16", "ssh", "jwk", "jwks"}) {
    SCOPED_TRACE(file);
    expect_refusal(host({"archery", "--ticks", "1", "--auth-key", file}), 1, {file, "public key"});
  }
  EXPECT_THROW(AuthKey{folder.read("pem")}, Error);
  EXPECT_NO_THROW(AuthKey{folder.read("private") + folder.read("certificate")});
}

TEST_F(AtTheStart, ManyRoomsThatCouldNeverOpenAreRefused) {
  const auto many = [&](Words words) {
    words.insert(words.begin(), {"arena", "--rooms", "5"});
    return host(words);
  };
  expect_refusal(many({"--set", "oponents=1"}), 2, {"oponents", "opponents"});
  expect_refusal(many({"--set", "opponents=many"}), 2, {"opponents", "many"});
  expect_refusal(many({"--scene", "absent.json"}), 1, {"absent.json"});
  expect_refusal(many({"--scene", folder.write("bad.json", R"({"entitys": []})")}), 1, {"entitys"});
  expect_refusal(many({"--save", "{room}", "--record", "{room}"}), 2, {"both"});
  expect_refusal(many({"--save", "bad.json/{room}"}), 1, {"bad.json", "not a folder"});
  expect_refusal(many({"--save", "{room}/"}), 2, {"names a folder"});
  expect_refusal(many({"--publish", "ftp://localhost"}), 2, {"NATS"});
  EXPECT_THROW(Server({Schema{"game"}, [](Room&) {}},
                      {.listen = "off", .room = {.tick_rate = 0}, .rooms = {.limit = 5}}),
               Error);
}

TEST_F(AtTheStart, AFolderThatCannotBeWrittenIsRefused) {
  namespace fs = std::filesystem;
  fs::create_directory(folder / "locked");
  ASSERT_EQ(host({"archery", "--ticks", "1", "--save", "locked/old"}).status, 0);
  fs::permissions(folder / "locked", fs::perms::owner_read | fs::perms::owner_exec);
  for (const Words& flags : {Words{"--save", "locked/new"}, Words{"--save", "locked/old"},
                             Words{"--rooms", "5", "--save", "locked/{room}"},
                             Words{"--rooms", "5", "--record", "locked/new/{room}/match"}}) {
    Words words = command(flags);
    words.emplace_back("archery");
    // Permissions hold for root only once it has given up this right.
    if (geteuid() == 0) words.insert(words.begin(), {"setpriv", "--bounding-set=-dac_override"});
    expect_refusal(run(words, options), 1, {flags.back(), "Permission denied"});
  }
  fs::permissions(folder / "locked", fs::perms::owner_all);
}

TEST_F(AtTheStart, ThreadsThatCannotBeMadeAreAnError) {
#ifdef TICKWIRE_SANITIZED
  GTEST_SKIP() << "a sanitizer needs more address space than this test allows";
#endif
  const std::string limits = "ulimit -s 8192 && ulimit -v 1000000 && exec \"$0\" ";
  expect_refusal(
      run({"sh", "-c", limits + "run archery --rooms 5 --threads 1024", TICKWIRE_SERVER}, options),
      1, {"threads"});

  Process server = start({"archery"});
  const Finished bots =
      run({"sh", "-c", limits + "bots $1 --count 256 --threads 256 --duration 500", TICKWIRE_CLIENT,
           server.read_address()},
          options);
  EXPECT_EQ(bots.status, 1) << bots.err;
}

}  // namespace
}  // namespace tickwire::test
