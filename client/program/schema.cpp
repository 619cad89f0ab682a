#include <CLI/CLI.hpp>

#include "live_room.hpp"
#include "source.hpp"
#include "standard_output.hpp"
#include "subcommands.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

struct SchemaFlags {
  std::string source;
  ClientSessionOptions session{.mirror = false};
};

WireSchema live_schema(const Address& address, const SchemaFlags& flags) {
  RoomVisit visit{address, flags.session};
  visit.advance();
  return WireSchema::from_proto(visit.session().welcome().schema());
}

}  // namespace

void add_schema_subcommand(CommandLine& program) {
  const auto flags = std::make_shared<SchemaFlags>();
  CLI::App& command = program.command(
      "schema", "Prints the game's types as a .proto file",
      {"tickwire-client schema localhost:7777 > game.proto"}, until_output_closes([flags] {
        write_output(live_schema(address_argument(flags->source), *flags).proto_text());
        return exit_done;
      }));
  command.add_option("SOURCE", flags->source, "A server's address, or a recording")->required();
  add_timeout_flag(command, flags->session.client);
}

}  // namespace tickwire::detail
