#include "recording/playback/input_json.hpp"

#include <algorithm>

#include "replication/state/state_json.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

std::string recorded_value_json(const WireSchema& schema, const v1::Value& value) {
  if (value.type() >= schema.types().size()) throw Error("an input has a type that is unknown");
  std::string json;
  append_value_json(schema, value.type(), value.value(), json);
  return json;
}

std::string command_json(const v1::Command& command, const RecordingFile& file) {
  return command.has_value() ? recorded_value_json(file.command_types(), command.value()) : "null";
}

std::string join_json(const v1::Input::Join& join, const WireSchema& schema) {
  const auto type = std::ranges::find(schema.types(), TypeKind::join, &WireType::kind);
  if (!join.has_data() || type == schema.types().end()) return "{}";
  std::string json;
  schema.to_json(static_cast<TypeNumber>(type - schema.types().begin()), join.data(), json);
  return json;
}

const char* presence_name(v1::Input::Presence presence) {
  if (presence == v1::Input::PRESENCE_DROPPED) return "dropped";
  return presence == v1::Input::PRESENCE_RESUMED ? "resumed" : "left";
}

const std::string* sender_name(const v1::Input& input, const RecordedPlayers& players) {
  if (input.has_join()) return &input.join().name();
  const auto player = players.find(input.player());
  return player == players.end() ? nullptr : &player->second.name;
}

}  // namespace

std::string input_json(const v1::Input& input, const RecordingFile& file,
                       const RecordedPlayers& players) {
  std::string json = "{";
  if (input.has_posted()) {
    json += "\"posted\": " + recorded_value_json(file.posted_types(), input.posted());
  } else {
    json += "\"player\": " + std::to_string(input.player());
    if (const auto* name = sender_name(input, players)) {
      append_json_string(*name, json += ", \"name\": ");
    }
  }
  if (input.has_join()) json += ", \"join\": " + join_json(input.join(), file.schema());
  if (input.has_presence()) {
    append_json_string(presence_name(input.presence()), json += ", \"presence\": ");
  }
  if (input.has_command()) {
    append_json_number(input.command().sequence(), json += ", \"sequence\": ");
    json += ", \"command\": " + command_json(input.command(), file);
  }
  if (input.has_rejection()) append_json_string(input.rejection(), json += ", \"rejected\": ");
  if (input.has_error()) append_json_string(input.error(), json += ", \"error\": ");
  return json + '}';
}

std::string input_text(const v1::Input& input, const RecordingFile& file,
                       const RecordedPlayers& players) {
  std::string text = "player " + std::to_string(input.player());
  if (const auto* name = sender_name(input, players)) text += ' ' + quote(*name);
  if (input.has_posted()) {
    text = "the server posted " + recorded_value_json(file.posted_types(), input.posted());
  } else if (input.has_join()) {
    text += " joined";
    if (input.join().has_data()) text += " with " + join_json(input.join(), file.schema());
  } else if (input.has_presence()) {
    text.append(" ").append(presence_name(input.presence()));
  } else {
    text += " sent command " + std::to_string(input.command().sequence());
    if (input.command().has_value()) text += ", " + command_json(input.command(), file);
  }
  if (input.has_error()) return text + "; its handler threw: " + input.error();
  return input.has_rejection() ? text + "; rejected: " + input.rejection() : text;
}

}  // namespace tickwire::detail
