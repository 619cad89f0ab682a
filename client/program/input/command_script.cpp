#include "input/command_script.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/printable.hpp"
#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// An endless input is read only as fast as the room answers it.
constexpr std::uint64_t most_unanswered_commands = 1024;

// The length of the string literal at the start of `text`, or all of it if that never ends.
std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2U : 1U;
  return std::min(end + 1, text.size());
}

// Python and others write these without the quotes that JSON needs.
std::size_t bare_number_length(std::string_view text) {
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return word.size();
  }
  return 0;
}

EntityId entity_with_uid(const WireState& state, std::string_view uid) {
  const Key wanted{uid};
  for (const EntityId id : state.ids()) {
    if (state.uid(id) == wanted) return id;
  }
  throw Error("the player sees no entity with the uid " + quote(uid));
}

void send_command(ClientSession& session, const std::string& name, const nlohmann::json& fields) {
  const WireState& state = session.wire_state();
  const TypeNumber type = state.schema().require(TypeKind::command, name);
  const JsonContext context{[&](std::string_view uid) { return entity_with_uid(state, uid); }};
  try {
    session.send(type, state.schema().from_json(type, fields, context));
  } catch (const Error& error) {
    throw Error(name + ": " + error.what());
  }
}

}  // namespace

// Comments are taken out here because one can span lines, and the commands in it must not be sent.
std::string CommandScript::json_of(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  std::string json;
  while (!line.empty()) {
    std::size_t length = 1;
    if (line.starts_with(in_comment_ ? "*/" : "/*")) {
      in_comment_ = !in_comment_;
      json += ' ';
      length = 2;
    } else if (in_comment_) {
    } else if (line.starts_with("//") || line.starts_with('#')) {
      break;
    } else if (const std::size_t bare = bare_number_length(line); bare != 0) {
      append_json_string(line.substr(0, length = bare), json);
    } else {
      if (line.starts_with('"')) length = literal_length(line);
      json += line.substr(0, length);
    }
    line.remove_prefix(length);
  }
  json.erase(json.find_last_not_of(" \t\r,") + 1);
  return json;
}

bool CommandScript::send_if_due(ClientSession& session) {
  if (!held_ || held_->empty()) return true;
  nlohmann::json line = parse_json(*held_);
  if (!line.is_object()) throw_expected(R"(a command such as {"Move": {"x": 1}})", line);
  // A game may have a command of that name, whose value is an object.
  const bool timed = line.contains("tick") && !line["tick"].is_object();
  if (timed) {
    try {
      held_until_ = static_cast<std::uint64_t>(integer_from_json(line["tick"], ValueKind::uint64));
    } catch (const Error& error) {
      throw Error(std::string("tick: ") + error.what());
    }
    line.erase("tick");
  }
  if (line.size() > 1) throw Error("a line holds one command, and this one has several");
  if (line.empty() && !timed) throw Error("this line has neither a command nor a tick");
  if (timed && held_until_ > session.tick()) return false;
  held_until_ = 0;
  if (!line.empty()) send_command(session, line.begin().key(), line.begin().value());
  return true;
}

CommandScript::Status CommandScript::send_due(ClientSession& session) {
  for (;; held_.reset()) {
    if (held_ && held_until_ > session.tick()) return Status::awaits_tick;
    if (session.last_sent() - session.acked() >= most_unanswered_commands)
      return Status::awaits_tick;
    if (!held_) {
      const std::optional<std::string> line = lines_.take();
      if (!line && !lines_.ended()) return Status::awaits_input;
      if (!line && in_comment_) throw Error(lines_.place() + ": the input ends inside a comment");
      if (!line) return Status::ended;
      held_ = json_of(*line);
    }
    try {
      if (!send_if_due(session)) return Status::awaits_tick;
    } catch (const Error& error) {
      had_bad_lines_ = true;
      std::cerr << printable("tickwire-client: " + lines_.place() + ": " + error.what()) + '\n';
    }
  }
}

}  // namespace tickwire::detail
