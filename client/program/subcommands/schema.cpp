#include "client/flags/client_flags.hpp"
#include "client/flags/source.hpp"
#include "csharp/csharp_file.hpp"
#include "input/room_visit.hpp"
#include "output/standard_output.hpp"
#include "platform/utf8_path.hpp"
#include "recording/file/recording_file.hpp"
#include "subcommands/subcommands.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {
namespace {

struct SchemaFlags {
  std::string source;
  bool csharp = false;
  std::string name_space;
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
  Command command = program.command(
      "schema", "Prints the game's types as a .proto file, or as C#",
      {"tickwire-client schema localhost:7777 > game.proto",
       "tickwire-client schema localhost:7777 --csharp > Game.cs"},
      until_output_closes([flags] {
        if (!flags->csharp && !flags->name_space.empty())
          throw UsageError("--namespace needs --csharp");
        check_csharp_namespace(flags->name_space);
        const std::optional<Address> address = source_address(flags->source);
        const MemoryLimit limit{flags->session.client.memory_limit};
        const WireSchema schema =
            address ? live_schema(*address, *flags)
                    : RecordingFile(path_from_utf8(flags->source), limit).schema();
        write_output(flags->csharp ? csharp_file(schema, flags->name_space) : schema.proto_text());
        return exit_done;
      }));
  command.text("SOURCE", flags->source, "A server's address, or a recording").required();
  command.toggle("--csharp", flags->csharp, "Prints structs for the C# library");
  command.text("--namespace", flags->name_space, "Their namespace, in place of the game's name");
  add_timeout_flag(command, flags->session.client);
  add_security_flags(command, flags->session.client);
  add_memory_limit_flag(command, flags->session.client.memory_limit);
}

}  // namespace tickwire::detail
