#include "replication/state/state_difference.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>

#include "schema/wire/key_codec.hpp"
#include "tickwire/v1/schema.pb.h"

namespace tickwire::detail {
namespace {

// The text of every field of every part, by its path.
using Fields = std::map<std::string, std::string>;

void add_fields(const std::string& path, const nlohmann::json& value, Fields& fields) {
  if (!value.is_structured() || value.empty()) {
    fields[path] = value.dump();
    return;
  }
  for (const auto& item : value.items()) add_fields(path + "." + item.key(), item.value(), fields);
}

Fields fields_of(const WireSchema& schema, const ShownEntity& entity) {
  Fields fields;
  if (!entity.uid.empty()) fields["the uid"] = entity.uid.to_string();
  for (const auto& [part, value] : entity.parts) {
    const std::string target = part.target ? " to " + std::to_string(part.target.value()) : "";
    if (part.type == Part::no_type) {
      fields[(part.target ? "relation " : "tag ") + part.key.to_string() + target] = "present";
      continue;
    }
    std::string json;
    schema.to_json(part.type, value, json);
    const std::string label = component_label(schema.types()[part.type].name, part.key) + target;
    add_fields(part.target ? "(" + label + ")" : label, nlohmann::json::parse(json), fields);
  }
  return fields;
}

std::string types_of(const WireSchema& schema) {
  v1::Schema proto;
  schema.to_proto(proto);
  proto.clear_build();
  return proto.SerializeAsString();
}

}  // namespace

bool same_types(const WireSchema& left, const WireSchema& right) {
  return types_of(left) == types_of(right);
}

std::optional<ShownEntity> ShownEntity::in(const WireState& state, EntityId id) {
  if (!state.contains(id)) return std::nullopt;
  return ShownEntity{state.uid(id), state.parts(id)};
}

StateComparer::StateComparer(const WireSchema& left, std::string left_name, const WireSchema& right,
                             std::string right_name)
    : left_(left),
      right_(right),
      left_name_(std::move(left_name)),
      right_name_(std::move(right_name)),
      same_types_(same_types(left, right)) {}

std::vector<std::string> StateComparer::differences(const WireState& left, const WireState& right,
                                                    std::size_t limit) const {
  std::vector<EntityId> ids;
  std::ranges::set_union(left.ids(), right.ids(), std::back_inserter(ids));
  std::vector<std::string> lines;
  for (auto id = ids.begin(); id != ids.end() && lines.size() < limit; ++id) {
    compare_entity(left, right, *id, lines);
  }
  lines.resize(std::min(lines.size(), limit));
  return lines;
}

void StateComparer::compare_entity(const std::optional<ShownEntity>& left,
                                   const std::optional<ShownEntity>& right, EntityId id,
                                   std::vector<std::string>& lines) const {
  if ((same_types_ || !left) && left == right) return;

  const Key& uid = left ? left->uid : right.value().uid;
  const std::string entity =
      "entity " + std::to_string(id.value()) + (uid.empty() ? "" : " (" + uid.to_string() + ")");
  if (!left || !right) {
    lines.push_back(entity + " is only in " + (left ? left_name_ : right_name_));
    return;
  }
  Fields lefts = fields_of(left_, *left);
  Fields rights = fields_of(right_, *right);
  for (const auto& field : lefts) rights.try_emplace(field.first, "absent");
  for (const auto& [path, on_right] : rights) {
    const std::string& on_left = lefts.try_emplace(path, "absent").first->second;
    if (on_left == on_right) continue;
    std::string& line = lines.emplace_back(entity);
    line.append(": ").append(path).append(" is ").append(on_left).append(" in ").append(left_name_);
    line.append(" and ").append(on_right).append(" in ").append(right_name_);
  }
}

}  // namespace tickwire::detail
