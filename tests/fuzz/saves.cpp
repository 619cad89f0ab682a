// A save into a bare registry, which must then save and load again, or into a room that goes on.
// The tools' reader, which has no types, gets it too.
#include <algorithm>

#include "checks.hpp"
#include "fields.hpp"
#include "recording/save/save_file.hpp"
#include "recording/save/saved_state.hpp"
#include "replication/state/state_json.hpp"
#include "sample_room.hpp"
#include "save/save_container.hpp"
#include "schema/wire/read_file.hpp"
#include "target.hpp"
#include "tickwire/v1/room.pb.h"
#include "tickwire/v1/save.pb.h"

namespace tickwire::fuzz {
namespace {

enum SaveStep {
  /// Fields of a Save. They are joined, signed and compressed.
  save_fields = 1,
  /// The true schema, which is then out of the mutator's way.
  save_schema,
  /// Resumes a room from it.
  save_resumes,
  /// The whole file, as it is.
  save_file,
};

const v1::Save& sample_save() {
  static const v1::Save save = [] {
    const std::string path = free_scratch_path("sample.save");
    play_sample_match(sample_hello("ann"), {.save = path});
    v1::Save made;
    detail::parse_frame(detail::unpack_save(detail::read_file(path)), made);
    made.mutable_schema()->clear_descriptors();
    v1::SavedRoom room;
    detail::parse_frame(made.room(), room);
    room.set_continues(0, 1);
    room.mutable_players(0)->set_secret_hash("hash");
    made.set_room(room.SerializeAsString());
    return made;
  }();
  return save;
}

// As `tickwire-client state` reads it. Returns the number of entities, with the global one.
std::optional<std::size_t> print_without_types(std::string_view bytes) try {
  const detail::SavedState save{bytes, "input", detail::MemoryLimit(memory_limit)};
  detail::write_state_json(save.state(), save.tick(), [](std::string_view) {});
  return save.state().size();
} catch (const Error&) {
  return std::nullopt;
}

bool load_into_registry(std::string_view bytes) {
  const std::optional<std::size_t> printed = print_without_types(bytes);
  static const Schema schema = detail::with_room_types(sample_game().schema);
  Registry registry;
  const EntityId before = registry.create_with_uid("before", Body{}).id();
  try {
    detail::SaveFile(bytes, "input", detail::MemoryLimit(memory_limit)).restore(registry, schema);
  } catch (const Error&) {
    require(registry.size() == 1 && registry.get(before).has<Body>(),
            "a refused save changed the registry");
    return false;
  }
  require_invariants(registry);
  require(!printed || *printed == registry.size() + 1, "the two readers found other entities");
  Registry again;
  detail::SaveFile(detail::CapturedSave(registry, schema).encode(), "copy").restore(again, schema);
  require(again.size() == registry.size(), "saving again changed the number of entities");
  return true;
}

bool resume_room(std::string_view bytes) {
  std::optional<SampleRoom> room;
  try {
    room.emplace(RoomOptions{.save = write_scratch_file("input.save", bytes),
                             .save_interval = std::chrono::hours(1'000'000)});
  } catch (const Error&) {
    return false;
  }
  const std::vector<Player> saved = room->feed().room().players();
  const auto session = room->connect();
  session->receive(detail::frame_of(sample_hello("bob")), {});
  const PlayerId id{take_messages(*session).at(0).welcome().player()};
  require(id != PlayerId() && std::ranges::find(saved, id, &Player::id) == saved.end(),
          "a new player was given a number that is not free");
  // Until the grace period is over.
  for (int tick = 0; tick < 4; ++tick) room->tick({});
  require_invariants(room->feed().room().registry());
  return true;
}

bool run_saves(std::string_view input) {
  const auto steps = split_fields(input);
  if (!steps) return load_into_registry(input);
  static const std::string schema =
      field(v1::Save::kSchemaFieldNumber, sample_save().schema().SerializeAsString());
  std::string content;
  bool resumes = false;
  for (const Field& step : *steps) {
    if (step.number == save_file) return load_into_registry(step.bytes);
    if (step.number == save_fields) content += step.bytes;
    if (step.number == save_schema) content += schema;
    resumes = resumes || step.number == save_resumes;
  }
  return (resumes ? resume_room : load_into_registry)(detail::pack_save(content));
}

std::vector<std::string> saves_seeds() {
  v1::Save save = sample_save();
  const std::string whole = save.SerializeAsString();
  save.clear_schema();
  const std::string with_room =
      field(save_schema, 0) + field(save_fields, save.SerializeAsString());
  const std::string room = field(save_fields, field(v1::Save::kRoomFieldNumber, save.room()));
  save.clear_room();
  const std::string bare = field(save_schema, 0) + field(save_fields, save.SerializeAsString());
  return {field(save_fields, whole), field(save_file, detail::pack_save(whole)), bare,
          with_room + field(save_resumes, 0), bare + room + field(save_resumes, 0)};
}

}  // namespace

const Target saves{"saves", run_saves, saves_seeds};

}  // namespace tickwire::fuzz
