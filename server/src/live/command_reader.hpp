#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "game/game_input.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/local_schema.hpp"

namespace tickwire::detail {

inline constexpr std::size_t max_command_bytes = std::size_t{64} << 10U;

/// Checks one client's commands and join data, and turns them into the server's own types. The game
/// and the recording both get the result, so a replay of the inputs is exact.
class CommandReader {
 public:
  CommandReader(WireSchema client, LocalSchema server, std::size_t nesting)
      : client_(std::move(client)), server_(std::move(server)), nesting_(nesting) {}

  /// Each throws the reason to reject it.
  GameValue read_command(TypeNumber type, std::string_view value);
  std::string read_join_data(std::string_view value);
  /// Fields that are left out keep the game's defaults.
  std::string read_join_json(std::string_view json) const;

 private:
  struct Route {
    TypeNumber type;
    Decoder decoder;
    Encoder encoder;
  };

  GameValue read(TypeNumber type, std::string_view value);

  WireSchema client_;
  LocalSchema server_;
  std::size_t nesting_;
  std::map<TypeNumber, Route> routes_;
};

}  // namespace tickwire::detail
