#include "info/recording_info.hpp"

#include <spdlog/fmt/chrono.h>

#include "cli/command_line.hpp"
#include "info/info_output.hpp"
#include "info/recording_facts.hpp"
#include "output/part_text.hpp"
#include "output/recording_report.hpp"

namespace tickwire::detail {
namespace {

const char* origin_name(v1::RecordingHeader::Origin origin) {
  if (origin == v1::RecordingHeader::ORIGIN_CLIENT) return "client";
  if (origin == v1::RecordingHeader::ORIGIN_SCENE) return "scene";
  return origin == v1::RecordingHeader::ORIGIN_SAVE ? "save" : "fresh";
}

std::string start_time_text(const v1::RecordingHeader& header) {
  constexpr std::int64_t end_of_9999 = 253'402'300'799;
  const auto seconds = std::clamp<std::int64_t>(header.start_time() / 1000, 0, end_of_9999);
  return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(seconds)));
}

double duration_of(const RecordingFile& file, const RecordingFacts& facts) {
  // After a rollback there are more ticks than the first and the last would suggest.
  const std::uint64_t span = facts.last_tick - std::min(facts.first_tick, facts.last_tick);
  return static_cast<double>(std::max(span + 1, facts.ticks) - 1) / file.welcome().tick_rate() +
         facts.extra_seconds;
}

RecordingFacts::Commands commands_of(const RecordingFacts& facts, std::uint32_t player) {
  const auto found = facts.commands.find(player);
  return found == facts.commands.end() ? RecordingFacts::Commands() : found->second;
}

void print_info_json(RecordingFile& file, const RecordingFacts& facts) {
  InfoJson info{{"kind", "recording"},
                {"game", file.schema().game()},
                {"build", file.schema().build()},
                {"room", file.welcome().room()},
                {"start_time", start_time_text(file.header())},
                {"origin", origin_name(file.header().origin())}};
  if (!file.made_by_client()) {
    info["seed"] = exact_json(file.header().seed());
    info["settings"] = settings_json(file.header().settings());
  }
  info.update(
      InfoJson{{"tick_rate", file.welcome().tick_rate()},
               {"first_tick", exact_json(facts.first_tick)},
               {"last_tick", exact_json(facts.last_tick)},
               {"ticks", facts.ticks},
               {"duration", duration_of(file, facts)},
               {"keyframes", file.summary().keyframes.size()},
               {"entities", InfoJson{{"first", facts.first_entities},
                                     {"last", facts.last_entities},
                                     {"most", facts.most_entities}}},
               {"events", facts.events},
               {"players", InfoJson::array()},
               {"bytes", file.size()},
               {"bytes_by_component", facts.component_bytes},
               {"other_bytes", facts.other_bytes},
               {"ending", file.ending() ? InfoJson(ending_text(file.ending()->close)) : InfoJson()},
               {"cut_short", file.cut_short().has_value()},
               {"damage", InfoJson::array()}});
  for (const auto& [number, player] : facts.players) {
    InfoJson spans = InfoJson::array();
    for (const auto& [first, last] : player.spans)
      spans.push_back({exact_json(first), exact_json(last)});
    info["players"].push_back({{"player", number},
                               {"name", player.name},
                               {"connected", spans},
                               {"commands", commands_of(facts, number).sent},
                               {"rejected", commands_of(facts, number).rejected}});
  }
  for (const RecordingDamage& damage : facts.damage) {
    info["damage"].push_back(
        {{"ticks_lost", damage.ticks_lost},
         {"after_tick", damage.after_tick ? exact_json(*damage.after_tick) : InfoJson()},
         {"resumes_at", damage.resumes_at ? exact_json(*damage.resumes_at) : InfoJson()},
         {"message", damage.message}});
  }
  print_info_object(info);
}

void print_info_bytes(const RecordingFile& file, const RecordingFacts& facts) {
  std::string size = fmt::format("{} bytes", file.size());
  if (facts.entity_ticks != 0) {
    size += fmt::format(", {:.3f} per entity and tick",
                        static_cast<double>(file.size()) / static_cast<double>(facts.entity_ticks));
  }
  print_info_row("size", size + "; before compression:");
  print_byte_shares(facts.component_bytes, facts.other_bytes);
}

void print_info_text(RecordingFile& file, const RecordingFacts& facts) {
  print_game_row(file.schema());
  print_info_row("recorded",
                 fmt::format("{} by a {}, in room {}", start_time_text(file.header()),
                             file.made_by_client() ? "client" : "server", file.welcome().room()));
  if (!file.made_by_client()) {
    print_info_row("start", fmt::format("{}, {}", origin_name(file.header().origin()),
                                        seed_and_settings_text(file.header().seed(),
                                                               file.header().settings())));
  }
  print_info_row("ticks",
                 fmt::format("{} to {}, at {} a second, with {}", facts.first_tick, facts.last_tick,
                             file.welcome().tick_rate(),
                             count_text(file.summary().keyframes.size(), "keyframe", "keyframes")));
  print_info_row("duration", fmt::format("{:.2f} s", duration_of(file, facts)));
  print_info_row("entities",
                 fmt::format("{} at first, {} at most, {} at last", facts.first_entities,
                             facts.most_entities, facts.last_entities));
  print_info_row("events", std::to_string(facts.events));
  for (const auto& [number, player] : facts.players) {
    const auto [sent, rejected] = commands_of(facts, number);
    const std::string stay = player.spans.empty()
                                 ? "never connected"
                                 : fmt::format("ticks {} to {}, {}", player.spans.front().first,
                                               player.spans.back().last,
                                               count_text(player.spans.size() - 1, "gap", "gaps"));
    print_info_row("player", fmt::format("#{} {}: {}, {}, {} rejected", number, player.name, stay,
                                         count_text(sent, "command", "commands"), rejected));
  }
  print_info_bytes(file, facts);
  if (file.ending()) print_info_row("ending", ending_text(file.ending()->close));
  if (const auto cut = file.cut_short()) print_info_row("cut", *cut);
  if (facts.damage.empty()) print_info_row("damage", "none");
  for (const RecordingDamage& damage : facts.damage) print_info_row("damage", damage.message);
}

}  // namespace

int print_recording_info(const std::filesystem::path& path, MemoryLimit limit, bool json) {
  Playback playback(path, {}, limit);
  playback.range();
  const RecordingFacts facts = gather_facts(playback);
  (json ? print_info_json : print_info_text)(playback.file(), facts);
  return facts.damage.empty() ? exit_done : exit_failed;
}

}  // namespace tickwire::detail
