#include "live/room_checks.hpp"

#include <filesystem>

#include "ecs/threads/workers.hpp"
#include "game/game.hpp"
#include "relay/nats_client.hpp"
#include "relay/relay_format.hpp"
#include "schema/json/scene.hpp"
#include "schema/wire/read_file.hpp"
#include "server/pacing/link_pacer.hpp"

namespace tickwire::detail {

void check_room_options(const RoomOptions& options) {
  checked_tick_rate(options.tick_rate);
  checked_lag_limit(options.limits.lag);
  if (options.threads > Workers::most_threads) {
    throw OptionError("a room can have 1024 threads at most");
  }
  if (!options.publish.empty()) {
    if (!nats_is_built()) throw OptionError(nats_is_missing);
    NatsUrl::parse(options.publish);
  }
  if (options.publish_format == 0 || options.publish_format > newest_relay_version) {
    throw OptionError("the format to publish in must be 1 or 2");
  }
  if (options.save.empty()) return;
  if (!(options.save_interval.count() > 0)) throw OptionError("the save interval must be above 0");
  namespace fs = std::filesystem;
  std::error_code error;
  if (!options.record.empty() && fs::weakly_canonical(fs::absolute(options.record), error) ==
                                     fs::weakly_canonical(fs::absolute(options.save), error)) {
    throw OptionError(options.save + ": one file cannot be both the save and the recording");
  }
}

void check_room_scene(const Schema& schema, const RoomOptions& options) {
  if (options.scene.empty()) return;
  const MemoryLimit limit{options.load_memory_limit};
  Registry registry;
  load_scene_text(read_file(options.scene, limit), options.scene, with_room_types(schema), registry,
                  limit);
}

void check_room_settings(const Simulation& simulation, const RoomOptions& options) {
  if (options.settings.empty()) return;
  try {
    const Game game(simulation, options, nullptr);
  } catch (const OptionError&) {
    throw;
  } catch (...) {
    // Any other failure may be that of this one room, and is reported if it is opened.
  }
}

}  // namespace tickwire::detail
