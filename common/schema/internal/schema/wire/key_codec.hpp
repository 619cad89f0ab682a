// Keys in protobuf and in JSON.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <nlohmann/json_fwd.hpp>

#include "tickwire/key.hpp"

namespace tickwire::v1 {
class Key;
}

namespace tickwire::detail {

/// Replaces `proto`. An empty key is an empty message.
void key_to_proto(const Key& key, v1::Key& proto);
/// Throws if a tuple has an empty item.
Key key_from_proto(const v1::Key& proto);

/// Appends a string, a number or an array; `null` for an empty key. A number past 2^53 is
/// `{"number": "9007199254740993"}`, since a bare string would be a text key.
void key_to_json(const Key& key, std::string& out);
/// The inverse. Throws on anything else, `null` included.
Key key_from_json(const nlohmann::json& json);

/// What JSON calls a component: `Health`, `int:hp`, `int:1`, `int:"1"` or `int:["slot", 1]`. Text
/// is quoted only if it is empty or begins as JSON would. The result is not yet a JSON string.
std::string component_label(std::string_view type, const Key& name);
/// The inverse: the type's name and the component's. Throws if the latter is malformed.
std::pair<std::string, Key> parse_component_label(std::string_view label);

}  // namespace tickwire::detail
