#include "output/part_text.hpp"

#include <spdlog/fmt/fmt.h>

#include "platform/read_real.hpp"
#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

// Takes the quotes off the names of members, and rounds fractions to seven digits.
std::string shortened_json(std::string_view json) {
  std::string text;
  for (std::size_t at = 0; at < json.size();) {
    if (json[at] >= '0' && json[at] <= '9') {
      const std::string_view number = json.substr(at, json.find_first_of(",]}", at) - at);
      text += number.find('.') == std::string_view::npos
                  ? std::string(number)
                  : fmt::format("{:.7g}", read_real(number).value_or(0));
      at += number.size();
      continue;
    }
    if (json[at] != '"') {
      text += json[at++];
      continue;
    }
    std::size_t end = at + 1;
    while (json[end] != '"') end += json[end] == '\\' ? 2U : 1U;
    const std::size_t quotes = json.substr(++end).starts_with(':') ? 1 : 0;
    text += json.substr(at + quotes, end - at - 2 * quotes);
    at = end;
  }
  return text;
}

std::string contents_text(const WireSchema& schema, TypeNumber type, std::string_view value) {
  std::string json;
  schema.to_json(type, value, json);
  return (json.starts_with('{') ? "" : "=") + shortened_json(json);
}

std::string key_text(const Key& key) {
  std::string json;
  key_to_json(key, json);
  const bool one_word =
      json.size() > 2 && json.starts_with('"') && json.find(' ') == std::string::npos;
  return one_word ? json.substr(1, json.size() - 2) : json;
}

}  // namespace

std::string entity_text(const WireState& state, EntityId id) {
  if (id == EntityId::global()) return "global";
  const Key uid = state.contains(id) ? state.uid(id) : Key{};
  if (uid.empty()) return fmt::format("#{}", id.value());
  return fmt::format("{} (#{})", key_text(uid), id.value());
}

std::string part_text(const WireState& state, const Part& part, const std::string* value) {
  const WireSchema& schema = state.schema();
  const bool typed = part.type != Part::no_type;
  std::string text =
      typed ? component_label(schema.types()[part.type].name, part.key) : key_text(part.key);
  if (typed && value != nullptr) text += contents_text(schema, part.type, *value);
  if (part.target) text += " -> " + entity_text(state, part.target);
  return part.kind() == Part::Kind::component ? text : '[' + text + ']';
}

std::string value_text(const WireSchema& schema, TypeNumber type, std::string_view value) {
  return schema.types()[type].name + contents_text(schema, type, value);
}

std::string count_text(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace tickwire::detail
