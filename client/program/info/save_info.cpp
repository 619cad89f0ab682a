#include "info/save_info.hpp"

#include <spdlog/fmt/fmt.h>

#include "cli/command_line.hpp"
#include "info/info_output.hpp"
#include "platform/utf8_path.hpp"
#include "recording/save/saved_state.hpp"
#include "schema/wire/read_file.hpp"

namespace tickwire::detail {
namespace {

// Without the global entity, as a registry counts them.
std::size_t entity_count(const SavedState& save) { return save.state().size() - 1; }

InfoJson saved_room_json(const v1::SavedRoom& room) {
  InfoJson info{{"tick", exact_json(room.tick())},
                {"seed", exact_json(room.seed())},
                {"settings", settings_json(room.settings())},
                {"players", InfoJson::array()},
                {"disabled_systems", InfoJson::array()},
                {"result", room.has_result() ? InfoJson(room.result()) : InfoJson()}};
  for (const v1::SavedPlayer& player : room.players()) {
    info["players"].push_back(
        {{"player", player.id()},
         {"name", player.name()},
         {"entity", exact_json(player.entity())},
         {"dropped_at", player.has_dropped_at() ? exact_json(player.dropped_at()) : InfoJson()}});
  }
  for (const v1::SavedRoom::System& system : room.systems()) {
    if (!system.enabled()) info["disabled_systems"].push_back(system.name());
  }
  return info;
}

void print_save_json(const SavedState& save, std::size_t bytes) {
  const WireSchema& schema = save.state().schema();
  InfoJson info{{"kind", "save"}, {"game", schema.game()}, {"build", schema.build()}};
  if (const auto& room = save.room()) info.update(saved_room_json(*room));
  info.update(InfoJson{{"entities", entity_count(save)},
                       {"bytes", bytes},
                       {"bytes_by_component", save.component_bytes()}});
  print_info_object(info);
}

void print_saved_room(const v1::SavedRoom& room) {
  print_info_row("save", fmt::format("of a room, at tick {}", room.tick()));
  print_info_row("start", seed_and_settings_text(room.seed(), room.settings()));
  for (const v1::SavedPlayer& player : room.players()) {
    const std::string away =
        player.has_dropped_at() ? fmt::format(", away since tick {}", player.dropped_at()) : "";
    print_info_row("player", fmt::format("#{} {}: entity {}{}", player.id(), player.name(),
                                         player.entity(), away));
  }
  for (const v1::SavedRoom::System& system : room.systems()) {
    if (!system.enabled()) print_info_row("disabled", system.name());
  }
  if (room.has_result()) print_info_row("result", room.result());
}

void print_save_text(const SavedState& save, std::size_t bytes) {
  print_game_row(save.state().schema());
  if (const auto& room = save.room()) {
    print_saved_room(*room);
  } else {
    print_info_row("save", "of a registry, without a room");
  }
  print_info_row("entities", std::to_string(entity_count(save)));
  print_info_row("size", fmt::format("{} bytes; its components before compression:", bytes));
  print_byte_shares(save.component_bytes());
}

}  // namespace

int print_save_info(const std::filesystem::path& path, MemoryLimit limit, bool json) {
  const std::string bytes = read_file(path, limit);
  (json ? print_save_json : print_save_text)(SavedState(bytes, utf8_of(path), limit), bytes.size());
  return exit_done;
}

}  // namespace tickwire::detail
