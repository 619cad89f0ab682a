#include <iostream>

#include "program/server_commands.hpp"
#include "tickwire/token.hpp"

namespace tickwire::detail {
namespace {

struct TokenArguments {
  std::string key;
  Claims claims;
  std::uint64_t lifetime = 3600;
};

int print_token(const TokenArguments& arguments) {
  Claims claims = arguments.claims;
  claims.expires = std::chrono::system_clock::now() + std::chrono::seconds(arguments.lifetime);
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
  Command token =
      line.command("token", "Print a token for a server that has a key",
                   {start + " --name ann --role player",
                    start + " --name caster --role spectator --room final --lifetime 600"},
                   [arguments] { return print_token(*arguments); });
  token.file("--auth-key", arguments->key, "The server's key")
      .variable("TICKWIRE_AUTH_KEY")
      .required();
  token.text("--name", arguments->claims.name, "The name that its bearer gets")
      .type("NAME")
      .required();
  const auto store_role = [arguments](const std::string& role) {
    arguments->claims.role = role == "player" ? Role::player : Role::spectator;
  };
  token.choice("--role", store_role, {"player", "spectator"}, "A spectator sees everything")
      .show_default("player");
  token.text("--room", arguments->claims.room, "The only room that it opens; else any")
      .type("NAME")
      .not_empty("the room's name");
  token.whole("--lifetime", arguments->lifetime, "How long it can be used to join", 1, ten_years)
      .type("SECONDS")
      .show_default();
  token.pairs("--claim", arguments->claims.custom, "A further claim, such as aud=game");
}

}  // namespace tickwire::detail
