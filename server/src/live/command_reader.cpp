#include "live/command_reader.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"
#include "schema/typed/erased_object.hpp"
#include "tickwire/detail/thrown_text.hpp"

namespace tickwire::detail {
namespace {

// Two bytes can stand for a large struct. These bound what a command may become: in memory, and as
// the canonical bytes that are queued and recorded.
constexpr ValueAllowance command_allowance{.spare = std::size_t{1} << 20U};
constexpr std::size_t max_canonical_command_bytes = 2 * max_command_bytes;

TypeNumber join_type_of(const WireSchema& schema) {
  const auto type = std::ranges::find(schema.types(), TypeKind::join, &WireType::kind);
  if (type == schema.types().end()) throw Error("this game takes no join data");
  return static_cast<TypeNumber>(type - schema.types().begin());
}

}  // namespace

GameValue CommandReader::read_command(TypeNumber type, std::string_view value) {
  if (type >= client_.types().size() || client_.types()[type].kind != TypeKind::command) {
    throw Error("unknown command: type " + std::to_string(type) + " is not a command");
  }
  return read(type, value);
}

std::string CommandReader::read_join_data(std::string_view value) {
  return read(join_type_of(client_), value).bytes;
}

std::string CommandReader::read_join_json(std::string_view json) const {
  const WireSchema& wire = server_.wire();
  const TypeNumber type = join_type_of(wire);
  std::string value;
  try {
    if (json.size() > max_command_bytes) {
      throw Error("it is over the limit of " + std::to_string(max_command_bytes) + " bytes");
    }
    std::string defaults;
    Encoder(server_, type).encode(ErasedObject(*server_.types()[type].type).get(), defaults);
    value = wire.from_json(type, parse_json(json), {.base = defaults});
  } catch (...) {
    throw Error("join data " + quote(wire.types()[type].name) + ": " + thrown_text());
  }
  return CommandReader(wire, server_, nesting_).read_join_data(value);
}

GameValue CommandReader::read(TypeNumber type, std::string_view value) {
  const WireType& sent = client_.types()[type];
  auto route = routes_.find(type);
  if (route == routes_.end()) {
    const auto match = server_.wire().match(client_, type);
    const TypeNumber own = match ? *match : server_.wire().require(sent.kind, sent.name);
    route = routes_
                .emplace(type, Route{own, Decoder(client_, type, server_, own, command_allowance),
                                     Encoder(server_, own)})
                .first;
  }
  GameValue result{route->second.type, {}};
  try {
    if (value.size() > max_command_bytes) {
      throw Error(std::to_string(value.size()) + " bytes is over the limit of " +
                  std::to_string(max_command_bytes));
    }
    client_.check_values(type, value, nesting_);
    ErasedObject object(*server_.types()[result.type].type);
    route->second.decoder.decode(value, object.get());
    route->second.encoder.encode(object.get(), result.bytes);
    if (result.bytes.size() > max_canonical_command_bytes) {
      throw Error("with the fields that it leaves out, it is over the limit of " +
                  std::to_string(max_canonical_command_bytes) + " bytes");
    }
    // A finite double can be too large for the server's float.
    const bool is_checked = &sent == &server_.wire().types()[result.type] && result.bytes == value;
    if (!is_checked) server_.wire().check_values(result.type, result.bytes);
  } catch (...) {
    // An adapter or a container of the game's can throw its own kind, for what a client has sent.
    throw Error(std::string(name_of(sent.kind)) + " " + quote(sent.name) + ": " + thrown_text());
  }
  return result;
}

}  // namespace tickwire::detail
