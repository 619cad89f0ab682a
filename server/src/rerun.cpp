#include "rerun.hpp"

#include <algorithm>
#include <iterator>

#include "erased_object.hpp"
#include "framing.hpp"
#include "input_json.hpp"
#include "json_text.hpp"
#include "save_file.hpp"
#include "tick_difference.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {
namespace {

constexpr const char* in_recording = "the recording";
constexpr const char* in_rerun = "this run";

RoomOptions recorded_options(const RecordingFile& file) {
  RoomOptions options{.name = file.welcome().room(),
                      .tick_rate = file.welcome().tick_rate(),
                      .seed = file.header().seed()};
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

Rerun::Rerun(const Simulation& simulation, const RecordingFile& file)
    : file_(file),
      game_(simulation, recorded_options(file), recorded_origin(file)),
      replicator_(game_.room().registry(), game_.client_types(), {game_.grid()}),
      same_types_(same_types(file.schema(), game_.client_types().wire())),
      same_posted_types_(same_types(file.posted_types(), game_.posted_types().wire())),
      comparer_(file.schema(), in_recording, game_.client_types().wire(), in_rerun) {
  game_.locate_entities_with([this](EntityId id) { return replicator_.key_of(id); });
  look();
}

void Rerun::translate(v1::Input& input) const {
  const auto convert = [](const WireSchema& from, const LocalSchema& to, v1::Value& value) {
    value.set_type(translate_value(from, value.type(), to, *value.mutable_value()));
  };
  if (input.has_posted() && !same_posted_types_) {
    convert(file_.posted_types(), game_.posted_types(), *input.mutable_posted());
  }
  if (same_types_) return;
  if (input.command().has_value()) {
    convert(file_.schema(), game_.client_types(), *input.mutable_command()->mutable_value());
  }
  if (input.join().has_data()) {
    const std::vector<WireType>& types = file_.schema().types();
    const auto type = std::ranges::find(types, TypeKind::join, &WireType::kind) - types.begin();
    translate_value(file_.schema(), static_cast<TypeNumber>(type), game_.client_types(),
                    *input.mutable_join()->mutable_data());
  }
}

void Rerun::step(const v1::Inputs& recorded) {
  // What the game posts to itself is already among the recorded inputs.
  game_.take_posted(inputs_);
  inputs_ = recorded;
  for (v1::Input& input : *inputs_.mutable_inputs()) translate(input);
  game_.step(inputs_);
  game_.departures().clear();
  replicator_.update({});
  look();
}

void Rerun::look() {
  everything_.update(replicator_.channels(), {.sees_all = true});
  std::erase_if(seats_, [&](const auto& seat) { return !game_.players().contains(seat.first); });
  for (const auto& [id, player] : game_.players()) {
    Seat& seat = seats_[id];
    seat.player = id;
    seat.look(game_, player, replicator_);
  }
  for (SentEvent& event : game_.events()) {
    if (game_.room().registry().find(event.seen)) event.audience = replicator_.key_of(event.seen);
  }
}

std::vector<std::string> Rerun::compare_outcomes(const v1::Inputs& recorded,
                                                 const RecordedPlayers& players) const {
  const auto outcome = [](const v1::Input& input) {
    if (input.has_error()) return "failed with " + quote(input.error());
    return input.has_rejection() ? "rejected with " + quote(input.rejection()) : "accepted";
  };
  std::vector<std::string> lines;
  for (int i = 0; i < recorded.inputs_size() && lines.size() < listed_differences; ++i) {
    const v1::Input& before = recorded.inputs(i);
    const v1::Input& now = inputs_.inputs(i);
    if (before.has_rejection() == now.has_rejection() && before.rejection() == now.rejection()) {
      continue;
    }
    v1::Input sent = before;
    sent.clear_rejection();
    sent.clear_error();
    lines.push_back(
        both_ways(input_text(sent, file_, players) + ": it", outcome(before), outcome(now)));
  }
  return lines;
}

std::vector<std::string> Rerun::compare(const Playback& recorded) {
  const std::vector<const Group*> groups = everything_.groups();
  const bool same = same_types_ && same_groups(recorded.state().groups(), groups);
  std::vector<std::string> lines;
  if (!same) {
    WireMirror rerun(game_.client_types().wire());
    apply_groups(rerun, groups, recorded.tick(), true);
    lines = comparer_.differences(recorded.state(), rerun.state(), listed_differences);
  }
  compare_events(recorded, lines);
  // Other differences would only be told again, once for each player.
  if (lines.empty()) compare_players(recorded, same, lines);
  return lines;
}

void Rerun::compare_events(const Playback& recorded, std::vector<std::string>& lines) {
  const WireSchema& schema = game_.client_types().wire();
  ChangeLog sent;
  v1::Tick piece;
  for (const SentEvent& event : game_.events()) {
    parse_frame(event.field, piece);
    read_tick_extras(piece, schema, sent);
  }
  if (auto line = list_difference("event", events_json(file_.schema(), recorded.changes().events),
                                  in_recording, events_json(schema, sent.events), in_rerun)) {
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
  for (const auto& [id, player] : game_.players()) {
    const auto found = recorded.players().find(static_cast<std::uint32_t>(id));
    if (found != recorded.players().end() && !found->second.left) continue;
    add(static_cast<std::uint32_t>(id), player.name, "is in the room only in this run");
  }
  for (const auto& [number, player] : recorded.players()) {
    if (player.left) continue;
    const auto seat = seats_.find(PlayerId{number});
    if (seat == seats_.end()) {
      add(number, player.name, "is in the room only in the recording");
      continue;
    }
    if (seat->second.me != player.me) {
      add(number, player.name,
          both_ways("has an entity that", std::to_string(player.me.value()),
                    std::to_string(seat->second.me.value())));
    }
    const std::vector<const Group*> groups = seat->second.subscription.groups();
    if (!same || !std::ranges::equal(player.groups, groups, {}, {}, &Group::id)) {
      const auto line = view_difference(groups_among(recorded.state(), player.groups), groups);
      if (line) add(number, player.name, *line);
    }
    for (std::uint32_t i = 0; i < game_.events().size(); ++i) {
      const bool was_sent = std::ranges::binary_search(events[number], i);
      if (was_sent == seat->second.viewer.sees(game_.events()[i].audience)) continue;
      add(number, player.name,
          "is sent event " + std::to_string(i + 1) + " only in " +
              (was_sent ? in_recording : in_rerun));
    }
  }
}

void Rerun::save(const std::string& path, const RecordedPlayers& players) const {
  v1::SavedRoom room;
  game_.save(room);
  for (v1::SavedPlayer& player : *room.mutable_players()) {
    const auto found = players.find(player.id());
    if (found != players.end()) player.set_acked(found->second.acked);
  }
  CapturedSave(game_.room().registry(), game_.schema(), room.SerializeAsString()).write(path);
}

}  // namespace tickwire::detail
