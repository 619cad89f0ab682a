#include "csharp/csharp_types.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "schema/wire/wire_format.hpp"
#include "schema/wire/wire_names.hpp"

namespace tickwire::detail {
namespace {

constexpr std::uint32_t longest_inline_array = 16;

CsharpType scalar_type(ValueKind kind) {
  struct Names {
    const char* keyword;
    const char* reader;
    const char* widened;
  };
  // In the order of ValueKind.
  static constexpr std::array<Names, 12> scalars{{{"bool", "Boolean", ""},
                                                  {"sbyte", "SByte", ""},
                                                  {"byte", "Byte", "(long)"},
                                                  {"short", "Int16", ""},
                                                  {"ushort", "UInt16", "(long)"},
                                                  {"int", "Int32", ""},
                                                  {"uint", "UInt32", "(long)"},
                                                  {"long", "Int64", ""},
                                                  {"ulong", "UInt64", ""},
                                                  {"float", "Single", ""},
                                                  {"double", "Double", ""},
                                                  {"Tw.EntityId", "EntityId", ""}}};
  if (kind == ValueKind::string) return {"string", "$v.AsString()", "$w.Write($x)", false};
  const auto [keyword, reader, widened] = scalars.at(static_cast<std::size_t>(kind));
  return {keyword, fmt::format("$v.As{}()", reader), fmt::format("$w.Write({}$x)", widened), true,
          true};
}

// The depth keeps the names of nested lambdas' parameters apart.
std::string reader_of(const CsharpType& type, int depth) {
  return fmt::format("v{} => {}", depth, type.reading(fmt::format("v{}", depth)));
}

std::string writer_of(const CsharpType& type, int depth) {
  return fmt::format("(w{0}, x{0}) => {1}", depth,
                     type.writing(fmt::format("w{}", depth), fmt::format("x{}", depth)));
}

CsharpType list_of(const CsharpType& item, int depth) {
  return {fmt::format("List<{}>", item.name), fmt::format("$v.AsList({})", reader_of(item, depth)),
          fmt::format("$w.WriteList($x, {})", writer_of(item, depth)), false};
}

CsharpType optional_of(const CsharpType& item, int depth) {
  const char* kind = item.is_struct ? "Nullable" : "Optional";
  return {item.name + "?", fmt::format("$v.As{}({})", kind, reader_of(item, depth)),
          fmt::format("$w.Write{}($x, {})", kind, writer_of(item, depth)), false};
}

/// Whether a message holds `wanted` other than through a list or a map.
bool holds_inside(const WireSchema& schema, std::uint32_t message, std::uint32_t wanted) {
  std::vector<bool> seen(schema.messages().size());
  for (std::vector<std::uint32_t> next{message}; !next.empty();) {
    const WireMessage& holder = schema.messages()[next.back()];
    next.pop_back();
    for (const WireField& field : holder.fields) {
      if (field.kind != ValueKind::structure || field.shape > FieldShape::array) continue;
      if (field.target == wanted) return true;
      if (!seen[field.target]) next.push_back(field.target);
      seen[field.target] = true;
    }
  }
  return false;
}

/// The schema has a message for each use of a struct, as `Body` and `Body_2`. They are alike if
/// they differ only in their precisions. Returns the first such for each.
std::vector<std::uint32_t> find_alike(const WireSchema& schema) {
  std::vector<std::uint32_t> first(schema.messages().size());
  for (bool changed = true; changed;) {
    std::map<std::string, std::uint32_t> by_shape;
    std::vector<std::uint32_t> next;
    for (const WireMessage& message : schema.messages()) {
      const std::size_t suffix = message.name.find_last_not_of("0123456789");
      const bool is_numbered = suffix < message.name.size() - 1 && message.name[suffix] == '_';
      std::string shape =
          fmt::format("{} {}", is_numbered ? message.name.substr(0, suffix) : message.name,
                      static_cast<int>(message.form));
      for (const WireField& field : message.fields) {
        shape += fmt::format(
            "\"{}\"{} {} {} {}", field.name, name_of(field.kind), static_cast<int>(field.shape),
            field.length, field.kind == ValueKind::structure ? first[field.target] : field.target);
      }
      next.push_back(
          by_shape.try_emplace(shape, static_cast<std::uint32_t>(next.size())).first->second);
    }
    changed = std::exchange(first, next) != next;
  }
  return first;
}

}  // namespace

std::string csharp_name(std::string_view name) {
  std::string result;
  bool begins_word = true;
  for (const char c : to_identifier(name)) {
    if (c != '_')
      result += begins_word && c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    begins_word = c == '_';
  }
  return to_identifier(result);
}

std::string csharp_literal(std::string_view text) {
  // A `$` would be taken for one of the expressions' own.
  return boost::replace_all_copy(nlohmann::json(text).dump(-1, ' ', true), "$", "\\u0024");
}

std::string CsharpType::reading(std::string_view value) const {
  return boost::replace_all_copy(read, "$v", value);
}

std::string CsharpType::writing(std::string_view writer, std::string_view what) const {
  return boost::replace_all_copy(boost::replace_all_copy(write, "$w", writer), "$x", what);
}

CsharpTypes::CsharpTypes(const WireSchema& schema)
    : schema_(schema),
      taken_{"Tw", "Enums", "Game", "System", "List", "Dictionary", "KeyValuePair"},
      first_alike_(find_alike(schema)),
      flat_(schema.messages().size()),
      struct_names_(schema.messages().size()) {
  for (std::uint32_t message = 0; message < schema.messages().size(); ++message) {
    contains_itself_.push_back(holds_inside(schema, message, message));
  }
  // The game's own names come first. One struct serves a message once for each kind of type.
  for (const WireType& type : schema.types()) {
    const std::string wanted = csharp_name(type.name);
    const std::uint32_t message = first_alike_[type.message];
    const auto shared = std::ranges::find_if(structs_, [&](const Struct& each) {
      return each.message == message &&
             std::ranges::count(each.roles, type.kind, &WireType::kind) == 0 &&
             csharp_name(each.roles.front()->name) == wanted;
    });
    if (shared != structs_.end()) {
      shared->roles.push_back(&type);
      continue;
    }
    const std::string kind = type.kind == TypeKind::join ? "Join" : csharp_name(name_of(type.kind));
    const std::string name = claim_name(taken_.contains(wanted) ? wanted + kind : wanted, taken_);
    structs_.push_back({name, message, {&type}});
    if (struct_names_[message].empty()) struct_names_[message] = name;
  }
  for (const WireEnum& each : schema.enums())
    enum_names_.push_back(claim_name(csharp_name(each.name), taken_));
}

const std::string& CsharpTypes::struct_name(std::uint32_t message) {
  message = first_alike_[message];
  if (struct_names_[message].empty()) {
    struct_names_[message] = claim_name(csharp_name(schema_.messages()[message].name), taken_);
    structs_.push_back({struct_names_[message], message, {}});
  }
  return struct_names_[message];
}

std::vector<std::string> CsharpTypes::members(std::uint32_t message,
                                              const std::string& owner) const {
  std::set<std::string> taken{owner,         "Enums",   "Equals",          "Finalize",
                              "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals",
                              "ToString",    "Tw"};
  std::vector<std::string> names;
  for (const WireField& field : schema_.messages()[message].fields) {
    const std::string name = csharp_name(field.name);
    names.push_back(claim_name(taken.contains(name) ? name + "Value" : name, taken));
  }
  return names;
}

bool CsharpTypes::is_flat(std::uint32_t message, int depth) {
  if (!flat_[message]) {
    flat_[message] = false;
    const WireMessage& type = schema_.messages()[message];
    const bool flat =
        !is_class(message) && std::ranges::all_of(type.fields, [&](const WireField& field) {
          const bool is_fixed = field.shape == FieldShape::single ||
                                (field.shape == FieldShape::array && field.length != 0 &&
                                 field.length <= longest_inline_array);
          return is_fixed &&
                 (field.kind == ValueKind::structure ? is_flat(field.target, deeper(depth))
                                                     : is_scalar(field.kind));
        });
    flat_[message] = flat;
  }
  return flat_[message].value();
}

CsharpType CsharpTypes::of_field(const WireField& field, int depth) {
  const int inner = deeper(depth);
  if (field.shape == FieldShape::map) return of_map(schema_.messages()[field.target], inner);
  CsharpType item = of_item(field, inner);
  if (field.shape == FieldShape::single) return item;
  if (field.shape == FieldShape::optional) return optional_of(item, inner);
  return field.shape == FieldShape::list ? list_of(item, inner)
                                         : of_array(item, field.length, inner);
}

CsharpType CsharpTypes::of_item(const WireField& field, int depth) {
  if (field.kind == ValueKind::structure)
    return of_message(field.target, field.shape == FieldShape::optional, depth);
  if (field.kind != ValueKind::enumeration) return scalar_type(field.kind);
  const std::string& name = enum_name(field.target);
  return {name, fmt::format("checked(({0})$v.AsEnum(Enums.{0}))", name),
          fmt::format("$w.WriteEnum((long)$x, Enums.{})", name), true, true};
}

// A wrapper is no struct of the game's, and shows only where a null would otherwise be ambiguous.
CsharpType CsharpTypes::of_message(std::uint32_t message, bool nullable, int depth) {
  const WireMessage& type = schema_.messages()[message];
  if (type.form == MessageForm::wrapper && !(nullable && wraps_optional(type)))
    return of_field(type.fields[0], depth);
  const std::string name = struct_name(message);
  return {name, fmt::format("$v.As<{}>()", name), "$w.WriteStruct($x)", !is_class(message),
          is_flat(message)};
}

CsharpType CsharpTypes::of_array(const CsharpType& item, std::uint32_t length, int depth) {
  if (!item.is_flat || length == 0 || length > longest_inline_array) {
    return {item.name + "[]", fmt::format("$v.AsArray({}, {})", length, reader_of(item, depth)),
            fmt::format("$w.WriteArray($x, {}, {})", length, writer_of(item, depth)), false};
  }
  auto known = std::ranges::find_if(arrays_, [&](const InlineArray& each) {
    return each.item.name == item.name && each.length == length;
  });
  if (known == arrays_.end()) {
    const std::string stem = csharp_name(item.name.substr(item.name.rfind('.') + 1));
    known = arrays_.insert(
        known, {claim_name(fmt::format("{}Array{}", stem, length), taken_), item, length});
  }
  return {known->name, fmt::format("$v.As<{}>()", known->name), "$w.WriteStruct($x)", true, true};
}

// Lists and structs have no equality that a dictionary could use, so such keys make a list of
// pairs.
CsharpType CsharpTypes::of_map(const WireMessage& entry, int depth) {
  const CsharpType key = of_field(entry.fields[0], depth);
  const CsharpType item = of_field(entry.fields[1], depth);
  const std::string both = fmt::format("<{}, {}>", key.name, item.name);
  if (entry.fields[0].kind != ValueKind::structure) {
    return {"Dictionary" + both,
            fmt::format("$v.AsDictionary({}, {})", reader_of(key, depth), reader_of(item, depth)),
            fmt::format("$w.WriteDictionary($x, {}, {})", writer_of(key, depth),
                        writer_of(item, depth)),
            false};
  }
  return list_of(
      {"KeyValuePair" + both,
       fmt::format("new KeyValuePair{}({}, {})", both, key.reading("$v[0]"), item.reading("$v[1]")),
       fmt::format("{{ $w.Begin(); {}; {}; $w.EndList(); }}", key.writing("$w", "$x.Key"),
                   item.writing("$w", "$x.Value"))},
      depth);
}

}  // namespace tickwire::detail
