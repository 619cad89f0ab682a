#include "values/descriptions.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

using Json = nlohmann::json;

Json type_json(const WireSchema& schema, const WireType& type) {
  Json numbers = Json::array();
  for (const Lane& lane : type.lanes) {
    numbers.push_back({{"name", lane.name}, {"type", name_of(lane.kind)}});
  }
  return {{"name", type.name},
          {"former_names", type.former_names},
          {"kind", name_of(type.kind)},
          {"struct", schema.messages()[type.message].name},
          {"numbers", std::move(numbers)},
          {"owner_only", type.owner_only},
          {"predicted", type.predicted},
          {"each_tick", type.each_tick},
          {"rate", type.rate}};
}

Json field_json(const WireSchema& schema, const WireField& field) {
  static constexpr std::array shapes{"single", "optional", "array", "list", "map"};
  Json target;
  if (field.kind == ValueKind::structure) target = schema.messages()[field.target].name;
  if (field.kind == ValueKind::enumeration) target = schema.enums()[field.target].name;
  return {{"name", field.name},
          {"former_names", field.former_names},
          {"type", name_of(field.kind)},
          {"of", std::move(target)},
          {"shape", shapes.at(static_cast<std::size_t>(field.shape))},
          {"length", field.length},
          {"precision", field.precision.step()}};
}

Json message_json(const WireSchema& schema, const WireMessage& message) {
  static constexpr std::array forms{"struct", "wrapper", "variant", "entry"};
  Json fields = Json::array();
  for (const WireField& field : message.fields) fields.push_back(field_json(schema, field));
  return {{"form", forms.at(static_cast<std::size_t>(message.form))},
          {"fields", std::move(fields)}};
}

void add_component(const WireSchema& schema, const PartValue& held, ValueTree& tree) {
  tree.add_message(schema, held.part.type, held.value);
  tree.name(component_label(schema.types()[held.part.type].name, held.part.key));
}

void add_relation(const WireSchema& schema, const PartValue& held, ValueTree& tree) {
  const Part& part = held.part;
  const std::size_t mark = tree.mark();
  tree.add_entity(part.target);
  tree.name("target");
  if (part.kind() == Part::Kind::relation) {
    tree.add_key(part.key);
    tree.name("tag");
  } else {
    tree.add_text(component_label(schema.types()[part.type].name, part.key));
    tree.name("component");
    tree.add_message(schema, part.type, held.value);
    tree.name("value");
  }
  tree.close(TW_STRUCT, mark);
}

}  // namespace

void describe_schema(const WireSchema& schema, ValueTree& tree) {
  Json types = Json::array();
  for (const WireType& type : schema.types()) types.push_back(type_json(schema, type));
  Json structs = Json::object();
  for (const WireMessage& message : schema.messages()) {
    structs[message.name] = message_json(schema, message);
  }
  Json enums = Json::object();
  for (const WireEnum& enumeration : schema.enums()) {
    Json& numbers = enums[enumeration.name] = Json::object();
    for (const WireEnumerator& each : enumeration.enumerators) numbers[each.name] = each.number;
  }
  tree.add_json({{"game", schema.game()},
                 {"build", schema.build()},
                 {"types", std::move(types)},
                 {"structs", std::move(structs)},
                 {"enums", std::move(enums)}});
}

void describe_entity(const WireState& state, EntityId id, ValueTree& tree) {
  // The global entity is sent only while it holds something.
  const bool sent = state.contains(id);
  const std::vector<PartValue> parts = sent ? state.parts(id) : std::vector<PartValue>();
  const auto add_member = [&](const char* name, std::int32_t kind, const auto& add_part) {
    const std::size_t mark = tree.mark();
    for (const PartValue& held : parts) add_part(held);
    tree.close(kind, mark);
    tree.name(name);
  };
  const std::size_t mark = tree.mark();
  tree.add_entity(id);
  tree.name("id");
  tree.add_key(sent ? state.uid(id) : Key());
  tree.name("uid");
  add_member("tags", TW_LIST, [&](const PartValue& held) {
    if (held.part.kind() == Part::Kind::tag) tree.add_key(held.part.key);
  });
  add_member("components", TW_STRUCT, [&](const PartValue& held) {
    if (held.part.kind() == Part::Kind::component) add_component(state.schema(), held, tree);
  });
  add_member("relations", TW_LIST, [&](const PartValue& held) {
    if (held.part.target) add_relation(state.schema(), held, tree);
  });
  tree.close(TW_STRUCT, mark);
}

}  // namespace tickwire::detail
