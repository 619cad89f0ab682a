#include "game.h"

#include <nlohmann/json.hpp>

#include "c/api/border.hpp"
#include "c/values/given_value.hpp"
#include "module_game.hpp"
#include "schema/json/json_text.hpp"

/// tickwire_game_module() generates it.
tickwire::Simulation tickwire_module_simulation();

using namespace tickwire::detail;

struct tw_game {
  std::shared_ptr<ModuleGame> game;
};

namespace {

std::map<std::string, std::string> settings_of(const tw_value& value) {
  const nlohmann::json given = json_of(value);
  if (!given.is_object()) throw_invalid("the settings must have names");
  std::map<std::string, std::string> settings;
  for (auto each = given.begin(); each != given.end(); ++each) {
    if (!each->is_primitive() || each->is_null()) {
      throw_invalid("the setting " + quote(each.key()) + " must be a text, a number or a bool");
    }
    settings[each.key()] = each->is_string() ? each->get<std::string>() : each->dump();
  }
  return settings;
}

tickwire::RoomOptions room_options(const tw_game_options& given) {
  tickwire::RoomOptions options{.seed = given.seed,
                                .scene = text_or_empty(given.scene),
                                .record = text_or_empty(given.record),
                                .overwrite = given.overwrite != 0};
  if (given.tick_rate != 0) options.tick_rate = given.tick_rate;
  if (given.settings != nullptr) options.settings = settings_of(*given.settings);
  return options;
}

tickwire::Network network_of(const tw_network& given) {
  const auto microseconds = [](double seconds, const char* name) {
    return std::chrono::round<std::chrono::microseconds>(
        std::chrono::duration<double>(checked_seconds(seconds, name)));
  };
  return {.latency = microseconds(given.latency_seconds, "the latency"),
          .jitter = microseconds(given.jitter_seconds, "the jitter"),
          .loss = given.loss,
          .transport = given.quic != 0 ? tickwire::Network::Transport::quic
                                       : tickwire::Network::Transport::tcp};
}

ModuleGame& idle_game(tw_game* handle) {
  ModuleGame& game = *required(handle, "game")->game;
  if (game.is_busy()) throw_invalid("a game cannot be used from a predictor");
  return game;
}

}  // namespace

tw_status tw_game_open(const tw_game_options* options, tw_game** game) {
  return guarded([&] {
    *required(game, "game") = nullptr;
    *game = new tw_game{std::make_shared<ModuleGame>(
        tickwire_module_simulation(), room_options(copy_sized(options, "the options")))};
  });
}

tw_status tw_game_close(tw_game* game) {
  if (game == nullptr) return TW_OK;
  return guarded(
      [&] {
        ModuleGame& idle = idle_game(game);
        const std::unique_ptr<tw_game> freed(game);
        idle.stop();
      },
      TW_FAILED);
}

tw_status tw_game_join(tw_game* game, const tw_options* options, const tw_network* network,
                       tw_mirror** mirror) {
  return guarded([&] {
    *required(mirror, "mirror") = nullptr;
    auto joined = idle_game(game).join(session_options(options),
                                       network_of(copy_sized(network, "the network")));
    *mirror = handle_of(joined.release());
  });
}

tw_status tw_game_tick(tw_game* game, int32_t keep_notices) {
  return guarded(
      [&]() -> tw_status { return idle_game(game).tick(keep_notices != 0) ? TW_OK : TW_ENDED; },
      TW_FAILED);
}

tw_status tw_game_tick_number(tw_game* game, uint64_t* tick) {
  return guarded([&] { *required(tick, "tick") = idle_game(game).room().tick(); });
}

tw_status tw_game_get(tw_game* game, tw_entity entity, const char* component,
                      const tw_value** value) {
  return guarded([&] {
    *required(value, "value") = nullptr;
    *value =
        idle_game(game).editor().get(tickwire::EntityId(entity), required(component, "component"));
    return ok_or_none(*value != nullptr);
  });
}

tw_status tw_game_set(tw_game* game, tw_entity entity, const char* component,
                      const tw_value* value) {
  return guarded([&] {
    idle_game(game).editor().set(tickwire::EntityId(entity), required(component, "component"),
                                 json_of(*required(value, "value")));
  });
}
