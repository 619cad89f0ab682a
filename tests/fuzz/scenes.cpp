// A scene into a registry. A room must then be able to start from it, and to go on.
#include "checks.hpp"
#include "replication/state/state_json.hpp"
#include "sample_room.hpp"
#include "schema/json/scene.hpp"
#include "support/stream_reader.hpp"
#include "target.hpp"

namespace tickwire::fuzz {
namespace {

bool run_scenes(std::string_view input) {
  static const Schema schema = detail::with_room_types(sample_game().schema);
  Registry registry;
  try {
    detail::load_scene_text(input, "input", schema, registry, detail::MemoryLimit(memory_limit));
  } catch (const Error&) {
    require_invariants(registry);
    return false;
  }
  require_invariants(registry);
  SampleRoom room({.scene = write_scratch_file("input.json", input)});
  room.tick();
  return true;
}

std::vector<std::string> scenes_seeds() {
  detail::WireMirror mirror(sample_types().wire());
  for (const v1::ServerMessage& message : play_sample_match(sample_hello(""))) {
    if (message.has_tick()) test::receive_piece(mirror, message.tick());
  }
  return {
      detail::state_json(mirror.state(), mirror.tick()),
      R"({"tick": 7, "entities": [{"id": 9, "components": {"Body": {"x": 1e3}}}]})",
      R"({"entities": [{"components": {"Kit": {"slabs": [{}], "inner": [{"label": "\u00e9"}]}}}]})",
      R"({"entities": [{"components": {"tickwire.Audience": {"teams": [1]}, "Text:a": "b"}}]})",
      std::string("\xEF\xBB\xBF") + R"({"entities": [ // a comment
            {"uid": "a", "tags": [["t", {"number": "5"}]]},
            {"components": {"Numbers": {"target": "a", "colour": "red", "real": "NaN"}},
             "relations": [{"tag": "In", "target": "a"}, {"component": "int", "target": 1}]},
          ]})"};
}

}  // namespace

const Target scenes{"scenes", run_scenes, scenes_seeds, true};

}  // namespace tickwire::fuzz
