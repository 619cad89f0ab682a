#include "replay/rerun.hpp"

#include <algorithm>
#include <iterator>

#include "live/history_records.hpp"
#include "live/origin.hpp"
#include "recording/playback/input_json.hpp"
#include "recording/playback/tick_difference.hpp"
#include "recording/save/save_file.hpp"
#include "schema/json/json_text.hpp"
#include "schema/typed/erased_object.hpp"

namespace tickwire::detail {
namespace {

constexpr const char* in_recording = "the recording";
constexpr const char* in_rerun = "this run";

RoomOptions recorded_options(const RecordingFile& file, std::size_t threads) {
  RoomOptions options{.name = file.welcome().room(),
                      .tick_rate = file.welcome().tick_rate(),
                      .seed = file.header().seed(),
                      .threads = threads};
  for (const auto& each : file.header().settings()) options.settings[each.name()] = each.value();
  return options;
}

Origin recorded_origin(const RecordingFile& file) {
  if (file.header().origin() == v1::RecordingHeader::ORIGIN_SCENE) {
    return {Origin::Kind::scene, file.start(), "its scene"};
  }
  if (file.header().origin() == v1::RecordingHeader::ORIGIN_SAVE) {
    return {Origin::Kind::save, file.start(), "its save"};
  }
  return {};
}

// Turns a value of a recorded type into one of the type of that name today.
TypeNumber translate_value(const WireSchema& from, TypeNumber type, const LocalSchema& to,
                           std::string& value) {
  if (type >= from.types().size()) throw Error("an input has a type that is unknown");
  const WireType& recorded = from.types()[type];
  const auto match = to.wire().match(from, type);
  const TypeNumber own = match ? *match : to.wire().require(recorded.kind, recorded.name);
  ErasedObject object(*to.types()[own].type);
  Decoder(from, type, to, own).decode(value, object.get());
  value.clear();
  Encoder(to, own).encode(object.get(), value);
  return own;
}

std::string both_ways(const std::string& what, const std::string& recorded,
                      const std::string& rerun) {
  return what + " is " + recorded + " in " + in_recording + " and " + rerun + " in " + in_rerun;
}

// The entities that these groups show, each with its layer.
std::vector<std::pair<EntityId, Layer>> shown_by(std::span<const Group* const> groups) {
  std::vector<std::pair<EntityId, Layer>> shown;
  for (const Group* group : groups) {
    for (const EntityId id : group->ids()) {
      if (id) shown.emplace_back(id, layer_of(group->id()));
    }
  }
  std::ranges::sort(shown);
  return shown;
}

std::optional<std::string> view_difference(std::span<const Group* const> recorded,
                                           std::span<const Group* const> rerun) {
  const auto before = shown_by(recorded);
  std::vector<std::pair<EntityId, Layer>> differing;
  std::ranges::set_symmetric_difference(before, shown_by(rerun), std::back_inserter(differing));
  if (differing.empty()) return std::nullopt;
  const auto [id, layer] = differing.front();
  return std::string(layer == Layer::owner ? "sees the owner-only components of" : "sees") +
         " entity " + std::to_string(id.value()) + " only in " +
         (std::ranges::binary_search(before, differing.front()) ? in_recording : in_rerun);
}

}  // namespace

Rerun::Rerun(const Simulation& simulation, const RecordingFile& file, std::size_t threads)
    : file_(file),
      game_(start_game(simulation, recorded_options(file, threads), recorded_origin(file)).game),
      replication_(*game_, RoomOptions().checksum_interval, {}),
      same_types_(same_types(file.schema(), game_->client_types().wire())),
      same_posted_types_(same_types(file.posted_types(), game_->posted_types().wire())),
      comparer_(file.schema(), in_recording, game_->client_types().wire(), in_rerun) {}

void Rerun::translate(GameInput& input) const {
  const bool posted = input.kind == GameInput::Kind::post;
  if (!input.value || (posted ? same_posted_types_ : same_types_)) return;
  auto& [type, bytes] = *input.value;
  if (input.kind == GameInput::Kind::join) {
    const std::vector<WireType>& types = file_.schema().types();
    type = static_cast<TypeNumber>(std::ranges::find(types, TypeKind::join, &WireType::kind) -
                                   types.begin());
  }
  type = posted ? translate_value(file_.posted_types(), type, game_->posted_types(), bytes)
                : translate_value(file_.schema(), type, game_->client_types(), bytes);
}

void Rerun::step(const v1::Inputs& recorded) {
  // What the game posts to itself is already among the recorded inputs.
  std::vector<GameInput> inputs;
  game_->take_posted(inputs);
  inputs.clear();
  for (const v1::Input& record : recorded.inputs()) {
    translate(inputs.emplace_back(input_from_record(record)));
  }
  for (const v1::Inputs::Link& link : recorded.links()) {
    game_->set_link(PlayerId{link.player()}, link_from_record(link));
  }
  game_->step(inputs, recorded.saving());
  replication_.update({}, false);
}

std::vector<std::string> Rerun::compare_outcomes(const v1::Inputs& recorded,
                                                 const RecordedPlayers& players) const {
  const auto text = [](const Outcome& outcome) {
    if (outcome.error) return "failed with " + quote(*outcome.error);
    return outcome.rejection ? "rejected with " + quote(*outcome.rejection) : "accepted";
  };
  std::vector<std::string> lines;
  for (int i = 0; i < recorded.inputs_size() && lines.size() < listed_differences; ++i) {
    const v1::Input& record = recorded.inputs(i);
    const Outcome before{record.has_rejection() ? std::optional(record.rejection()) : std::nullopt,
                         record.has_error() ? std::optional(record.error()) : std::nullopt};
    const Outcome& now = game_->last_step().outcomes[static_cast<std::size_t>(i)];
    if (before.rejection == now.rejection) continue;
    v1::Input sent = record;
    sent.clear_rejection();
    sent.clear_error();
    lines.push_back(both_ways(input_text(sent, file_, players) + ": it", text(before), text(now)));
  }
  return lines;
}

std::vector<std::string> Rerun::compare(const Playback& recorded) {
  std::vector<const Group*> groups;
  for (const auto& channel : replication_.channels().all()) {
    if (channel) groups.push_back(&channel->group);
  }
  const bool same = same_types_ && same_contents(recorded.state().groups(), groups);
  std::vector<std::string> lines;
  if (!same) {
    WireMirror rerun(game_->client_types().wire());
    rerun.receive_snapshot(groups, recorded.tick(), true);
    lines = comparer_.differences(recorded.state(), rerun.state(), listed_differences);
  }
  compare_events(recorded, lines);
  // Other differences would only be told again, once for each player.
  if (lines.empty()) compare_players(recorded, same, lines);
  return lines;
}

void Rerun::compare_events(const Playback& recorded, std::vector<std::string>& lines) {
  const WireSchema& schema = game_->client_types().wire();
  std::vector<ChangeLog::Event> sent;
  for (const SentEvent& event : game_->last_step().events) {
    sent.push_back({event.value.type, event.value.bytes});
  }
  if (auto line = list_difference("event", events_json(file_.schema(), recorded.changes().events),
                                  in_recording, events_json(schema, sent), in_rerun)) {
    lines.push_back(std::move(*line));
  }
}

void Rerun::compare_players(const Playback& recorded, bool same, std::vector<std::string>& lines) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> events;
  for (const v1::View& view : recorded.recorded().views.views()) {
    events[view.player()].assign(view.events().begin(), view.events().end());
  }
  const auto add = [&](std::uint32_t number, const std::string& name, const std::string& text) {
    if (lines.size() >= listed_differences) return;
    lines.push_back("player " + std::to_string(number) + ' ' + quote(name) + ' ' + text);
  };
  for (const auto& [id, player] : game_->players()) {
    const auto found = recorded.players().find(static_cast<std::uint32_t>(id));
    if (found != recorded.players().end() && !found->second.left) continue;
    add(static_cast<std::uint32_t>(id), player.name, "is in the room only in this run");
  }
  for (const auto& [number, player] : recorded.players()) {
    if (player.left) continue;
    const GameReplication::View* seen = replication_.view_of(PlayerId{number});
    if (seen == nullptr) {
      add(number, player.name, "is in the room only in the recording");
      continue;
    }
    if (seen->me != player.me) {
      add(number, player.name,
          both_ways("has an entity that", std::to_string(player.me.value()),
                    std::to_string(seen->me->value())));
    }
    std::vector<const Group*> groups;
    for (const auto& held : seen->groups.held().all()) groups.push_back(&held.original->group);
    const std::vector<const Group*> before = groups_among(recorded.state(), player.groups);
    if (!same || !same_contents(before, groups)) {
      if (const auto line = view_difference(before, groups)) add(number, player.name, *line);
    }
    std::vector<std::uint32_t> differing;
    std::ranges::set_symmetric_difference(
        events[number], replication_.events().seen_by(seen->viewer), std::back_inserter(differing));
    for (const std::uint32_t i : differing) {
      if (i >= replication_.events().fields().size()) break;
      const bool was_sent = std::ranges::binary_search(events[number], i);
      add(number, player.name,
          "is sent event " + std::to_string(i + 1) + " only in " +
              (was_sent ? in_recording : in_rerun));
    }
  }
}

void Rerun::save(const std::string& path, const RecordedPlayers& players) {
  if (const auto error = game_->prepare_save()) throw Error(path + ": cannot save: " + *error);
  v1::SavedRoom room = to_record(game_->state());
  save_histories(*game_, room);
  for (v1::SavedPlayer& player : *room.mutable_players()) {
    const auto found = players.find(player.id());
    if (found != players.end()) player.set_acked(found->second.acked);
  }
  CapturedSave(game_->room().registry(), game_->schema(), room.SerializeAsString()).write(path);
}

}  // namespace tickwire::detail
