#include "recording/playback/recorded_players.hpp"

#include <algorithm>
#include <optional>

#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t recorded_player_bytes = 256;

std::string list_players(const Roster& roster, const std::vector<std::uint32_t>& numbers) {
  constexpr std::size_t most = 20;
  std::string list;
  for (std::size_t i = 0; i < std::min(numbers.size(), most); ++i) {
    list += (i == 0 ? "#" : ", #") + std::to_string(numbers[i]) + ' ' +
            quote(roster.at(numbers[i]).name);
  }
  return numbers.size() > most ? list + ", ..." : list;
}

}  // namespace

void advance_players(RecordedPlayers& players, const RecordedTick& tick, MemoryLimit limit) {
  std::erase_if(players, [&](const auto& entry) { return tick.snapshot || entry.second.left; });
  std::size_t bytes = 0;
  for (const auto& [number, player] : players) {
    bytes += recorded_player_bytes + player.name.size() + player.groups.size() * tree_node_bytes;
  }
  for (const v1::View& view : tick.views.views()) {
    bytes += (players.contains(view.player()) ? 0 : recorded_player_bytes) + view.name().size() +
             static_cast<std::size_t>(view.added_size()) * tree_node_bytes;
    limit.require(bytes <= limit.bytes(), "the list of players and their views");
    RecordedPlayer& player = players[view.player()];
    if (view.has_name()) player.name = view.name();
    if (view.has_me()) player.me = EntityId(view.me());
    for (const GroupId group : view.dropped()) player.groups.erase(group);
    player.groups.insert(view.added().begin(), view.added().end());
    player.left = view.left();
    if (tick.snapshot) {
      player.acked = view.acked();
      player.away = view.away();
    }
  }
  for (const v1::Input& input : tick.inputs.inputs()) {
    const auto found = players.find(input.player());
    if (found == players.end()) continue;
    RecordedPlayer& player = found->second;
    if (input.has_presence()) player.away = input.presence() != v1::Input::PRESENCE_RESUMED;
    if (input.has_command()) player.acked = std::max(player.acked, input.command().sequence());
  }
}

std::uint64_t Attendance::nearest(std::uint64_t tick) const {
  std::optional<std::uint64_t> best;
  for (const Span& span : spans) {
    if (span.first <= tick) best = std::max(best.value_or(0), std::min(span.last, tick));
  }
  return best.value_or(spans.front().first);
}

void add_to_roster(Roster& roster, const RecordedPlayers& players, std::uint64_t tick,
                   std::uint64_t stride, MemoryLimit limit) {
  for (const auto& [number, player] : players) {
    const auto [entry, is_new] = roster.try_emplace(number);
    if (is_new) entry->second.name = player.name.substr(0, recorded_player_bytes);
    limit.require(roster.size() <= limit.bytes() / (2 * recorded_player_bytes),
                  "the list of players");
    if (!player.receives()) continue;
    std::vector<Attendance::Span>& spans = entry->second.spans;
    if (spans.empty() || spans.back().last + stride != tick) spans.push_back({tick, tick});
    spans.back().last = tick;
    limit.require(spans.size() <= limit.bytes() / sizeof spans[0] / roster.size(),
                  "the list of players");
  }
}

bool RosterReader::step() {
  const std::optional<RecordedTick> tick = file_.next();
  if (!tick) return false;
  advance_players(players_, *tick, file_.limit());
  const std::uint64_t passed = tick->tick - std::exchange(tick_, tick->tick);
  add_to_roster(roster_, players_, tick->tick, tick->snapshot ? 1 : passed, file_.limit());
  return true;
}

Roster read_roster(const std::filesystem::path& path, MemoryLimit limit) {
  RosterReader reader(path, limit);
  while (reader.step()) {
  }
  return reader.take();
}

std::uint32_t find_player(const Roster& roster, std::string_view player) {
  std::vector<std::uint32_t> all;
  std::vector<std::uint32_t> named;
  std::optional<std::uint32_t> numbered;
  for (const auto& [number, attendance] : roster) {
    if (player == "#" + std::to_string(number)) return number;
    if (player == std::to_string(number)) numbered = number;
    if (player == attendance.name) named.push_back(number);
    all.push_back(number);
  }
  if (named.size() == 1) return named.front();
  if (!named.empty()) {
    throw Error("several players are named " + quote(player) + "; choose one by its number (" +
                list_players(roster, named) + ")");
  }
  if (numbered) return *numbered;
  throw Error(
      "there is no player " + quote(player) +
      (all.empty() ? "; the recording has none" : " (known: " + list_players(roster, all) + ")"));
}

}  // namespace tickwire::detail
