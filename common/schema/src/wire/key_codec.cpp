#include "schema/wire/key_codec.hpp"

#include <vector>

#include <nlohmann/json.hpp>

#include "tickwire/error.hpp"
#include "tickwire/v1/key.pb.h"

#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"

namespace tickwire::detail {
namespace {

bool begins_as_json(std::string_view text) {
  return text.empty() ||
         std::string_view{"-0123456789\"[{"}.find(text[0]) != std::string_view::npos;
}

// Each level is two of protobuf's 100, and a key has to fit inside any message.
int deeper_key(int depth) {
  if (depth == 32) throw Error("a key is nested more than 32 tuples deep");
  return depth + 1;
}

Key read_key(const v1::Key& proto, int depth) {
  if (proto.kind_case() == v1::Key::kText) return proto.text();
  if (proto.kind_case() == v1::Key::kNumber) return proto.number();
  if (proto.kind_case() != v1::Key::kTuple) return {};
  const int inner = deeper_key(depth);
  std::vector<Key> items;
  for (const v1::Key& item : proto.tuple().items()) items.push_back(read_key(item, inner));
  return Key::tuple(items);
}

Key read_key(const nlohmann::json& json, int depth) {
  if (json.is_string()) return json.get_ref<const std::string&>();
  if (json.is_number()) return integer_from_json(json, ValueKind::int64);
  if (json.is_object() && json.size() == 1 && json.contains("number")) {
    return integer_from_json(json["number"], ValueKind::int64);
  }
  if (!json.is_array()) throw_expected("a string, a whole number or an array of those", json);
  const int inner = deeper_key(depth);
  std::vector<Key> items;
  for (const nlohmann::json& item : json) items.push_back(read_key(item, inner));
  return Key::tuple(items);
}

}  // namespace

void key_to_proto(const Key& key, v1::Key& proto) {
  proto.Clear();
  if (key.kind() == Key::Kind::text) {
    proto.set_text(std::string{key.text()});
  } else if (key.kind() == Key::Kind::number) {
    proto.set_number(key.number());
  } else if (key.kind() == Key::Kind::tuple) {
    v1::Key::Tuple& tuple = *proto.mutable_tuple();
    for (const Key& item : key.items()) key_to_proto(item, *tuple.add_items());
  }
}

Key key_from_proto(const v1::Key& proto) { return read_key(proto, 0); }

void key_to_json(const Key& key, std::string& out) {
  if (key.empty()) {
    out += "null";
  } else if (key.kind() == Key::Kind::text) {
    append_json_string(key.text(), out);
  } else if (key.kind() == Key::Kind::number) {
    std::string number;
    append_json_number(key.number(), number);
    out += number[0] == '"' ? "{\"number\": " + number + "}" : number;
  } else {
    out += '[';
    for (const Key& item : key.items()) {
      if (&item != key.items().data()) out += ", ";
      key_to_json(item, out);
    }
    out += ']';
  }
}

Key key_from_json(const nlohmann::json& json) { return read_key(json, 0); }

std::string component_label(std::string_view type, const Key& name) {
  std::string label{type};
  if (name.empty()) return label;
  label += ':';
  if (name.kind() == Key::Kind::number) return label + std::to_string(name.number());
  if (name.kind() == Key::Kind::text && !begins_as_json(name.text()))
    return label.append(name.text());
  key_to_json(name, label);
  return label;
}

std::pair<std::string, Key> parse_component_label(std::string_view label) {
  const std::size_t colon = label.find(':');
  std::string type{label.substr(0, colon)};
  if (colon == std::string_view::npos) return {std::move(type), Key{}};
  const std::string_view name = label.substr(colon + 1);
  if (!begins_as_json(name)) return {std::move(type), Key{name}};
  try {
    return {std::move(type), key_from_json(parse_json(name))};
  } catch (const Error&) {
    throw Error("the name in " + quote(label) +
                " is not a whole number or a tuple; if it is text, put it in quotes");
  }
}

}  // namespace tickwire::detail
