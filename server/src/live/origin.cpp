#include "live/origin.hpp"

#include <filesystem>

#include "live/history_records.hpp"
#include "recording/save/save_file.hpp"
#include "schema/json/json_text.hpp"
#include "schema/json/scene.hpp"
#include "schema/wire/read_file.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {
namespace {

// The scene takes the place of any entities that set-up made, though not of its variables.
void start_from_scene(Game& game, const Origin& origin, MemoryLimit limit) {
  Registry& registry = game.room().registry();
  for (const EntityId id : Access::entities(registry)) {
    const auto entity = registry.find(id);
    if (entity && id != EntityId::global()) entity->destroy();
  }
  game.start_at(load_scene_text(origin.contents, origin.source, game.schema(), registry, limit));
}

v1::SavedRoom room_of_save(const SaveFile& save, const std::string& source, MemoryLimit limit) {
  v1::SavedRoom saved;
  limit.require_parsable(save.room(), saved);
  if (save.room().empty() || !saved.ParseFromString(save.room())) {
    throw Error(source + ": this is the save of a registry, not of a room");
  }
  return saved;
}

}  // namespace

bool Origin::has_save(const RoomOptions& options) {
  std::error_code error;
  return !options.save.empty() && std::filesystem::symlink_status(options.save, error).type() !=
                                      std::filesystem::file_type::not_found;
}

Origin Origin::of(const RoomOptions& options) {
  const MemoryLimit limit{options.load_memory_limit};
  if (has_save(options)) {
    return {Kind::save, read_file(options.save, limit), options.save};
  }
  if (!options.scene.empty()) return {Kind::scene, read_file(options.scene, limit), options.scene};
  return {};
}

v1::SavedRoom read_saved_room(const RoomOptions& options) {
  const MemoryLimit limit{options.load_memory_limit};
  return room_of_save({read_file(options.save, limit), options.save, limit}, options.save, limit);
}

StartedGame start_game(const Simulation& simulation, const RoomOptions& options,
                       const Origin& origin) {
  const MemoryLimit limit{options.load_memory_limit};
  StartedGame started;
  if (origin.kind != Origin::Kind::save) {
    started.game = std::make_unique<Game>(simulation, options, nullptr);
    origin.kind == Origin::Kind::scene ? start_from_scene(*started.game, origin, limit)
                                       : started.game->start();
    return started;
  }

  const SaveFile save(origin.contents, origin.source, limit);
  const v1::SavedRoom& saved = started.saved.emplace(room_of_save(save, origin.source, limit));
  const GameState state = state_from_record(saved, origin.source);
  started.game = std::make_unique<Game>(simulation, options, &state);
  started.dropped = save.restore(started.game->room().registry(), started.game->schema());
  restore_histories(saved, origin.source, limit, *started.game);
  for (const std::string& system : started.game->resume(state)) {
    started.dropped.push_back("the switch of system " + quote(system));
  }
  return started;
}

}  // namespace tickwire::detail
