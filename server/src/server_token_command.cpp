#include <CLI/CLI.hpp>
#include <iostream>

#include "security_flags.hpp"
#include "server_commands.hpp"
#include "tickwire/token.hpp"

namespace tickwire::detail {
namespace {

struct TokenArguments {
  std::string key;
  Claims claims;
  std::string role = "player";
  std::uint64_t lifetime = 3600;
  std::vector<std::string> custom;
};

int print_token(const TokenArguments& arguments) {
  Claims claims = arguments.claims;
  claims.role = arguments.role == "player" ? Role::player : Role::spectator;
  claims.expires = std::chrono::system_clock::now() + std::chrono::seconds(arguments.lifetime);
  for (const std::string& word : arguments.custom) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError("--claim: \"" + word + "\" is not NAME=VALUE");
    }
    claims.custom[word.substr(0, equals)] = word.substr(equals + 1);
  }
  const AuthKey key = AuthKey::from_file(arguments.key);
  try {
    std::cout << key.sign(claims) << '\n';
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  return exit_done;
}

}  // namespace

void add_token_command(CommandLine& line, const ServerProgram& program) {
  constexpr std::uint64_t ten_years = 315'576'000;
  const auto arguments = std::make_shared<TokenArguments>();
  const std::string start = program.name + " token --auth-key auth.key";
  CLI::App& token =
      line.command("token", "Print a token for a server that has a key",
                   {start + " --name ann --role player",
                    start + " --name caster --role spectator --room final --lifetime 600"},
                   [arguments] { return print_token(*arguments); });
  token.add_option("--auth-key", arguments->key, "The server's key")
      ->type_name("FILE")
      ->check(file_name())
      ->envname("TICKWIRE_AUTH_KEY")
      ->required();
  token.add_option("--name", arguments->claims.name, "The name that its bearer gets")
      ->type_name("NAME")
      ->required();
  token.add_option("--role", arguments->role, "A spectator sees everything")
      ->type_name("player|spectator")
      ->capture_default_str()
      ->check(CLI::IsMember({"player", "spectator"}).description(""));
  token.add_option("--room", arguments->claims.room, "The only room that it opens; else any")
      ->type_name("NAME")
      ->check([](const std::string& name) {
        return std::string(name.empty() ? "the room's name is empty" : "");
      });
  token.add_option("--lifetime", arguments->lifetime, "How long it can be used to join")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->transform(whole_number(1, ten_years));
  token.add_option("--claim", arguments->custom, "A claim for the game's admission check")
      ->type_name("NAME=VALUE");
}

}  // namespace tickwire::detail
