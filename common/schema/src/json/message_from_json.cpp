#include <cmath>
#include <limits>

#include <nlohmann/json.hpp>

#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"
#include "schema/wire/wire_format.hpp"
#include "schema/wire/wire_names.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {
namespace {

double real_from_json(const nlohmann::json& json, ValueKind kind) {
  if (const auto* text = json.get_ptr<const std::string*>()) {
    if (*text == "NaN") return std::numeric_limits<double>::quiet_NaN();
    if (*text == "Infinity") return std::numeric_limits<double>::infinity();
    if (*text == "-Infinity") return -std::numeric_limits<double>::infinity();
  }
  if (!json.is_number()) throw_expected("a number", json);
  const auto value = json.get<double>();
  if (kind == ValueKind::float32 && std::isfinite(value) && !fits_float(value)) {
    throw_expected("a number that a float can hold", json);
  }
  return value;
}

/// Every `json` pointer is null for a value that was left out.
class JsonEncoder {
 public:
  using Json = nlohmann::json;

  JsonEncoder(const WireSchema& schema, const JsonContext& context)
      : schema_(schema), context_(context) {}

  std::string encode(const WireType& type, const Json& json) {
    path_.explain([&] { write_message(type.message, &type, &json, context_.base, true, 0); });
    return std::move(out_);
  }

 private:
  void write_message(std::uint32_t index, const WireType* type, const Json* json,
                     std::string_view base_bytes, bool nullable, int depth) {
    const WireMessage& message = schema_.messages()[index];
    const ParsedMessage base{base_bytes};
    const int inner = deeper(depth);
    if (message.form == MessageForm::wrapper && !(nullable && wraps_optional(message))) {
      return write_field(message.fields[0], json, base, inner);
    }
    const bool is_variant = message.form == MessageForm::variant;
    const std::vector<const Json*> members = members_of(message, json);
    if (is_variant && json && json->size() > 1) throw_expected("one alternative", *json);
    const bool replaces_base = is_variant && json && !json->empty();
    for_each_field(message, type, [&](const WireField& field) {
      const Json* member = members[field.number - 1];
      if (replaces_base && !member) return;
      path_.enter(field.name, [&] {
        if (replaces_base && member->is_null()) throw_expected("a value", *member);
        write_field(field, member, base, inner);
      });
    });
  }

  static std::vector<const Json*> members_of(const WireMessage& message, const Json* json) {
    std::vector<const Json*> members(message.fields.size());
    if (!json) return members;
    if (!json->is_object()) throw_expected("an object", *json);
    const char* what = message.form == MessageForm::variant ? "alternative" : "field";
    for (const auto& [name, value] : json->get_ref<const Json::object_t&>()) {
      const WireField& field = require_named(message.fields, what, name);
      if (std::exchange(members[field.number - 1], &value)) {
        throw Error("field " + quote(field.name) + " is also given by a former name");
      }
    }
    return members;
  }

  void write_field(const WireField& field, const Json* json, const ParsedMessage& base, int depth) {
    const FieldTokens inherited = base.of(field);
    if (!json && !inherited.empty()) {
      for (const FieldToken& token : inherited) out_.append(token.raw);
      return;
    }
    FieldWriter writer{field, out_};
    ItemCursor base_items{field, inherited};
    if (field.shape == FieldShape::single) {
      write_item(field, json, base_items.next_or_zero().bytes, writer, depth);
    } else if (field.shape == FieldShape::array) {
      write_array(field, json, base_items, writer, depth);
    } else if (json && field.shape == FieldShape::optional) {
      if (!json->is_null()) write_item(field, json, next_base(field, base_items), writer, depth);
    } else if (json && field.shape == FieldShape::list) {
      write_list(field, *json, writer, depth);
    } else if (json) {
      write_map(field, *json, writer, depth);
    }
    if (!writer.finish(schema_)) throw Error("the map has a key twice");
  }

  std::string new_base(const WireField& field) const {
    const bool known = field.kind == ValueKind::structure && context_.item_base;
    return known ? context_.item_base(field.target) : std::string{};
  }

  std::string next_base(const WireField& field, ItemCursor& base_items) const {
    WireItem item;
    return base_items.next(item) ? std::string{item.bytes} : new_base(field);
  }

  void write_array(const WireField& field, const Json* json, ItemCursor& base_items,
                   FieldWriter& writer, int depth) {
    if (json && (!json->is_array() || json->size() != field.length)) {
      throw_expected("an array of " + std::to_string(field.length), *json);
    }
    for (std::size_t i = 0; i < field.length; ++i) {
      path_.enter(i, [&] {
        write_item(field, json ? &(*json)[i] : nullptr, next_base(field, base_items), writer,
                   depth);
      });
    }
  }

  void write_list(const WireField& field, const Json& json, FieldWriter& writer, int depth) {
    if (!json.is_array()) throw_expected("an array", json);
    const std::string base = json.empty() ? std::string{} : new_base(field);
    for (std::size_t i = 0; i < json.size(); ++i) {
      path_.enter(i, [&] { write_item(field, &json[i], base, writer, depth); });
    }
  }

  void write_map(const WireField& field, const Json& json, FieldWriter& writer, int depth) {
    const std::vector<WireField>& parts = schema_.messages()[field.target].fields;
    const auto write_entry = [&](const Json& key, const Json& value) {
      writer.message([&] {
        for (const WireField& part : parts) {
          FieldWriter part_writer{part, out_};
          write_item(part, part.number == 1 ? &key : &value, new_base(part), part_writer,
                     deeper(depth));
        }
      });
    };
    if (json.is_object() && is_object_key(parts[0])) {
      for (const auto& member : json.get_ref<const Json::object_t&>()) {
        path_.enter(member.first,
                    [&] { write_entry(key_of(parts[0], member.first), member.second); });
      }
      return;
    }
    if (!json.is_array()) throw_expected(is_object_key(parts[0]) ? "an object" : "an array", json);
    for (const Json& pair : json) {
      if (!pair.is_array() || pair.size() != 2) throw_expected("a [key, value] pair", pair);
      write_entry(pair[0], pair[1]);
    }
  }

  // An object's keys are all strings, so here digits are a number, not a uid or an enumerator.
  static Json key_of(const WireField& key, const std::string& text) {
    const bool digits = !text.empty() && text.find_first_not_of("-0123456789") == std::string::npos;
    if (!digits || (key.kind != ValueKind::entity && key.kind != ValueKind::enumeration))
      return text;
    return integer_from_json(text, ValueKind::int64);
  }

  void write_item(const WireField& field, const Json* json, std::string_view base,
                  FieldWriter& writer, int depth) {
    allowance_.spend(1);
    if (out_.size() > context_.limit.frame_bytes()) context_.limit.refuse("the value");
    if (field.kind == ValueKind::structure) {
      const bool nullable = field.shape == FieldShape::optional;
      writer.message([&] { write_message(field.target, nullptr, json, base, nullable, depth); });
    } else if (field.kind == ValueKind::string) {
      if (json && !json->is_string()) throw_expected("a string", *json);
      writer.text(json ? json->get_ref<const std::string&>() : std::string_view{});
    } else {
      writer.scalar(json ? lane_of(field, *json) : 0);
    }
  }

  std::int64_t lane_of(const WireField& field, const Json& json) const {
    if (is_real(field.kind)) return field.from_real(real_from_json(json, field.kind));
    if (is_integer(field.kind)) return integer_from_json(json, field.kind);
    if (field.kind == ValueKind::boolean) {
      if (!json.is_boolean()) throw_expected("true or false", json);
      return json.get<bool>() ? 1 : 0;
    }
    const auto* text = json.get_ptr<const std::string*>();
    if (field.kind == ValueKind::entity) {
      if (json.is_null()) return 0;
      if (text && context_.resolve_uid) {
        return static_cast<std::int64_t>(context_.resolve_uid(*text).value());
      }
      const std::int64_t number = integer_from_json(json, ValueKind::uint64);
      if (context_.note_id) context_.note_id(EntityId(static_cast<std::uint64_t>(number)));
      return number;
    }
    if (!text || text->find_first_of("-0123456789") == 0) {
      return integer_from_json(json, ValueKind::int64);
    }
    return require_named(schema_.enums()[field.target].enumerators, "enumerator", *text).number;
  }

  const WireSchema& schema_;
  const JsonContext& context_;
  Allowance allowance_{16 * max_fixed_items};
  FieldPath path_;
  std::string out_;
};

}  // namespace

std::string WireSchema::from_json(TypeNumber type, const nlohmann::json& json,
                                  const JsonContext& context) const {
  return JsonEncoder{*this, context}.encode(types()[type], json);
}

}  // namespace tickwire::detail
