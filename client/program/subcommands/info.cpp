#include <spdlog/fmt/chrono.h>
#include <spdlog/logger.h>

#include <nlohmann/json.hpp>

#include "cli/printable.hpp"
#include "input/recording_facts.hpp"
#include "output/part_text.hpp"
#include "output/recording_report.hpp"
#include "output/standard_output.hpp"
#include "platform/utf8_path.hpp"
#include "subcommands/shared_flags.hpp"
#include "subcommands/subcommands.hpp"

namespace tickwire::detail {
namespace {

struct InfoFlags {
  std::string file;
  bool json = false;
  std::size_t memory_limit = default_memory_limit;
};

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
  using Json = nlohmann::ordered_json;
  // As everywhere in Tickwire's JSON, what a double cannot hold is a string.
  const auto exact = [](std::uint64_t number) {
    return number > (std::uint64_t{1} << 53U) ? Json(std::to_string(number)) : Json(number);
  };
  Json info{{"game", file.schema().game()},
            {"build", file.schema().build()},
            {"room", file.welcome().room()},
            {"start_time", start_time_text(file.header())},
            {"origin", origin_name(file.header().origin())}};
  if (!file.made_by_client()) {
    info["seed"] = exact(file.header().seed());
    info["settings"] = Json::object();
    for (const auto& each : file.header().settings()) info["settings"][each.name()] = each.value();
  }
  info.update(Json{{"tick_rate", file.welcome().tick_rate()},
                   {"first_tick", exact(facts.first_tick)},
                   {"last_tick", exact(facts.last_tick)},
                   {"ticks", facts.ticks},
                   {"duration", duration_of(file, facts)},
                   {"keyframes", file.summary().keyframes.size()},
                   {"entities", Json{{"first", facts.first_entities},
                                     {"last", facts.last_entities},
                                     {"most", facts.most_entities}}},
                   {"events", facts.events},
                   {"players", Json::array()},
                   {"bytes", file.size()},
                   {"bytes_by_component", facts.component_bytes},
                   {"other_bytes", facts.other_bytes},
                   {"ending", file.ending() ? Json(ending_text(file.ending()->close)) : Json()},
                   {"cut_short", file.cut_short().has_value()},
                   {"damage", Json::array()}});
  for (const auto& [number, player] : facts.players) {
    Json spans = Json::array();
    for (const auto& [first, last] : player.spans) spans.push_back({exact(first), exact(last)});
    info["players"].push_back({{"player", number},
                               {"name", player.name},
                               {"connected", spans},
                               {"commands", commands_of(facts, number).sent},
                               {"rejected", commands_of(facts, number).rejected}});
  }
  for (const RecordingDamage& damage : facts.damage) {
    info["damage"].push_back(
        {{"ticks_lost", damage.ticks_lost},
         {"after_tick", damage.after_tick ? exact(*damage.after_tick) : Json()},
         {"resumes_at", damage.resumes_at ? exact(*damage.resumes_at) : Json()},
         {"message", damage.message}});
  }
  write_output(info.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n');
}

void print_info_row(std::string_view label, const std::string& text) {
  write_output(printable(fmt::format("{:<10} {}", label, text)) + '\n');
}

void print_info_bytes(const RecordingFile& file, const RecordingFacts& facts) {
  std::string size = fmt::format("{} bytes", file.size());
  if (facts.entity_ticks != 0) {
    size += fmt::format(", {:.3f} per entity and tick",
                        static_cast<double>(file.size()) / static_cast<double>(facts.entity_ticks));
  }
  print_info_row("size", size + "; before compression:");
  std::vector<std::pair<std::uint64_t, std::string>> rows;
  rows.reserve(facts.component_bytes.size() + facts.other_bytes.size());
  std::uint64_t total = 0;
  for (const auto& [name, bytes] : facts.component_bytes) rows.emplace_back(bytes, name);
  for (const auto& [name, bytes] : facts.other_bytes) {
    std::ranges::replace(rows.emplace_back(bytes, "(" + name + ")").second, '_', ' ');
  }
  for (const auto& row : rows) total += row.first;
  std::ranges::sort(rows, std::greater{});
  for (const auto& [bytes, name] : rows) {
    if (bytes == 0) break;
    const double share = 100 * static_cast<double>(bytes) / static_cast<double>(total);
    print_info_row("", fmt::format("{:>12} {:>5.1f}%  {}", bytes, share, name));
  }
}

void print_info_text(RecordingFile& file, const RecordingFacts& facts) {
  const std::string& build = file.schema().build();
  print_info_row("game", file.schema().game() + (build.empty() ? "" : ", build " + build));
  print_info_row("recorded",
                 fmt::format("{} by a {}, in room {}", start_time_text(file.header()),
                             file.made_by_client() ? "client" : "server", file.welcome().room()));
  if (!file.made_by_client()) {
    std::string start =
        fmt::format("{}, seed {}", origin_name(file.header().origin()), file.header().seed());
    for (const auto& each : file.header().settings()) {
      start += fmt::format(", {}={}", each.name(), each.value());
    }
    print_info_row("start", start);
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

void add_info_subcommand(CommandLine& program) {
  const auto flags = std::make_shared<InfoFlags>();
  Command command = program.command(
      "info", "Checks a whole recording, and reports its ticks, players, bytes and damage",
      {"tickwire-client info match.tickwire", "tickwire-client info match.tickwire --json"},
      until_output_closes([flags] {
        Playback playback(path_from_utf8(flags->file), {}, MemoryLimit(flags->memory_limit));
        playback.range();
        const RecordingFacts facts = gather_facts(playback);
        (flags->json ? print_info_json : print_info_text)(playback.file(), facts);
        return facts.damage.empty() ? exit_done : exit_failed;
      }));
  command.text("FILE", flags->file, "A recording").required();
  command.toggle("--json", flags->json, "Print one JSON object");
  add_memory_limit_flag(command, flags->memory_limit);
}

}  // namespace tickwire::detail
