// Checks a schema's tables, derives its lanes, and finds its types.
#include "schema/wire/wire_schema.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "schema/json/json_text.hpp"
#include "schema/wire/wire_format.hpp"
#include "schema/wire/wire_names.hpp"

namespace tickwire::detail {
namespace {

constexpr std::size_t max_types = 4096;
constexpr std::size_t max_messages = 16384;
constexpr std::size_t max_fields = 4096;
constexpr std::size_t max_fields_of_types = std::size_t{1} << 18U;
constexpr std::size_t max_former_names = 16;
constexpr std::size_t max_lane_memory = std::size_t{32} << 20U;

void check_count(std::string_view what, std::size_t count, std::size_t limit) {
  if (count > limit)
    throw Error("there are more than " + std::to_string(limit) + " " + std::string(what));
}

/// A former name that is also in use would send old data to the wrong place, so it is refused.
void claim_all_names(const std::string& what, const WireName& named,
                     std::set<std::string_view>& taken) {
  check_count("former names", named.former_names.size(), max_former_names);
  const auto claim = [&](const std::string& name) {
    check_name(what, name);
    if (!taken.insert(name).second) throw Error(what + " " + quote(name) + " is used twice");
  };
  claim(named.name);
  for (const std::string& name : named.former_names) claim(name);
}

void check_field(const WireTables& tables, const WireField& field) {
  const bool is_message = field.kind == ValueKind::structure;
  bool valid = field.kind <= ValueKind::structure && field.shape <= FieldShape::map &&
               (!field.precision || is_real(field.kind)) &&
               (!is_message || field.target < tables.messages.size()) &&
               (field.kind != ValueKind::enumeration || field.target < tables.enums.size());
  if (valid) {
    const bool is_entry = is_message && tables.messages[field.target].form == MessageForm::entry;
    valid = is_entry == (field.shape == FieldShape::map);
  }
  if (!valid) throw Error("field " + quote(field.name) + " has an impossible type");
}

bool fits_its_form(const WireMessage& message) {
  const auto all_are = [&](FieldShape shape) {
    return std::ranges::all_of(message.fields,
                               [&](const WireField& field) { return field.shape == shape; });
  };
  switch (message.form) {
    case MessageForm::structure:
      return true;
    case MessageForm::wrapper:
      return message.fields.size() == 1;
    case MessageForm::variant:
      return !message.fields.empty() && all_are(FieldShape::optional);
    case MessageForm::entry:
      return message.fields.size() == 2 && all_are(FieldShape::single);
  }
  return false;
}

void check_definitions(WireTables& tables) {
  check_count("messages and enums", tables.messages.size() + tables.enums.size(), max_messages);
  std::set<std::string_view> definitions;
  const auto define = [&](const std::string& name) {
    if (!is_identifier(name) || !definitions.insert(name).second) {
      throw Error("the message name " + quote(name) + " is invalid or is used twice");
    }
  };
  for (WireMessage& message : tables.messages) {
    define(message.name);
    check_count("fields in " + message.name, message.fields.size(), max_fields);
    if (!fits_its_form(message)) throw Error(message.name + " has the wrong fields for its form");
    std::set<std::string_view> taken;
    std::uint32_t number = 0;
    const std::string what = message.name + "'s field name";
    for (WireField& field : message.fields) {
      field.number = ++number;
      claim_all_names(what, field, taken);
      check_field(tables, field);
    }
  }
  for (const WireEnum& enumeration : tables.enums) {
    define(enumeration.name);
    check_count("enumerators in " + enumeration.name, enumeration.enumerators.size(), max_fields);
    std::set<std::string_view> taken;
    for (const WireEnumerator& enumerator : enumeration.enumerators) {
      claim_all_names(enumeration.name + "'s enumerator", enumerator, taken);
    }
  }
}

/// Measures the part of each message that is there even when its bytes are empty, which must be
/// finite, and lays out the lanes.
class LaneLayout {
 public:
  explicit LaneLayout(const WireTables& tables) : tables_(tables), sizes_(tables.messages.size()) {
    for (std::uint32_t message = 0; message < sizes_.size(); ++message) measure(message, 0);
  }

  std::uint32_t item_lanes(const WireField& field) {
    const FixedSize size = measure_item(field, 0);
    return size.flat && size.items <= max_item_lanes ? static_cast<std::uint32_t>(size.items) : 0;
  }

  void lay_out(WireType& type) {
    type.lanes.clear();
    type.in_lanes.clear();
    type.has_rest = false;
    for (const WireField& field : tables_.messages[type.message].fields) {
      const FixedSize size = measure(field, 0);
      const bool fits = size.flat && type.lanes.size() + size.items <= max_lanes;
      type.in_lanes.push_back(fits);
      type.has_rest = type.has_rest || !fits;
      if (fits) add_lanes(field, field.name, type.lanes);
    }
  }

 private:
  struct FixedSize {
    std::uint64_t items = 1;
    int height = 0;
    bool flat = false;
  };

  FixedSize measure_item(const WireField& field, int depth) {
    return field.kind == ValueKind::structure ? measure(field.target, depth)
                                              : FixedSize{1, 0, is_scalar(field.kind)};
  }

  FixedSize measure(const WireField& field, int depth) {
    if (field.shape != FieldShape::single && field.shape != FieldShape::array) return {};
    FixedSize size = measure_item(field, depth);
    if (field.shape == FieldShape::array) {
      size.items *= std::max(field.length, 1U);
      size.flat = size.flat && field.length > 0;
    }
    return size;
  }

  // A message that contains itself runs into the limit on depth.
  FixedSize measure(std::uint32_t index, int depth) {
    if (sizes_[index]) return *sizes_[index];
    const WireMessage& message = tables_.messages[index];
    const int inner = deeper(depth);
    FixedSize total{message.fields.empty() ? 1U : 0U, 1, !message.fields.empty()};
    for (const WireField& field : message.fields) {
      const FixedSize size = measure(field, inner);
      total = {total.items + size.items, std::max(total.height, deeper(size.height)),
               total.flat && size.flat};
      check_count("numbers in " + message.name, total.items, max_fixed_items);
    }
    return sizes_[index].emplace(total);
  }

  void add_lanes(const WireField& field, const std::string& name, std::vector<Lane>& lanes) {
    if (field.shape == FieldShape::single) return add_item_lanes(field, name, lanes);
    for (std::uint32_t i = 0; i < field.length; ++i) {
      add_item_lanes(field, name + "." + std::to_string(i), lanes);
    }
  }

  void add_item_lanes(const WireField& field, const std::string& name, std::vector<Lane>& lanes) {
    memory_ += name.size() + sizeof(Lane);
    check_count("bytes of lane names", memory_, max_lane_memory);
    if (is_scalar(field.kind)) return lanes.push_back({{field.kind, field.precision}, name});
    const WireMessage& message = tables_.messages[field.target];
    for (const WireField& inner : message.fields) {
      add_lanes(inner, message.form == MessageForm::wrapper ? name : name + "." + inner.name,
                lanes);
    }
  }

  const WireTables& tables_;
  std::vector<std::optional<FixedSize>> sizes_;
  std::size_t memory_ = 0;
};

void check_motions(const WireType& type) {
  check_count("motions in " + quote(type.name), type.motions.size(), max_lanes);
  for (const Motion& motion : type.motions) {
    const bool turns = motion.kind != MotionKind::snap;
    const auto fits = [&](const Lane& lane) { return !turns || is_real(lane.kind); };
    if (std::size_t{motion.first_lane} + motion.lanes > type.lanes.size() ||
        (turns && motion.lanes != (motion.kind == MotionKind::angle ? 1 : 4)) ||
        !std::ranges::all_of(std::span(type.lanes).subspan(motion.first_lane, motion.lanes),
                             fits)) {
      throw Error("a motion of " + quote(type.name) + " does not fit its lanes");
    }
  }
}

void check_types(WireTables& tables, Lanes lanes) {
  check_count("types", tables.types.size(), max_types);
  LaneLayout layout{tables};
  for (WireMessage& message : tables.messages) {
    for (WireField& field : message.fields) field.item_lanes = layout.item_lanes(field);
  }
  std::map<TypeKind, std::set<std::string_view>> taken;
  std::size_t fields_of_types = 0;
  for (WireType& type : tables.types) {
    if (type.kind > TypeKind::input || type.message >= tables.messages.size() ||
        tables.messages[type.message].form > MessageForm::wrapper) {
      throw Error("type " + quote(type.name) + " has an impossible kind or message");
    }
    claim_all_names(std::string{"the "} + name_of(type.kind) + " name", type, taken[type.kind]);
    const std::size_t fields = tables.messages[type.message].fields.size();
    check_count("fields in all the types", fields_of_types += fields, max_fields_of_types);
    if (lanes == Lanes::none) {
      type.in_lanes.assign(fields, false);
      type.has_rest = true;
      type.position.reset();
      type.motions.clear();
    } else {
      layout.lay_out(type);
    }
    if (type.position && std::max((*type.position)[0], (*type.position)[1]) >= type.lanes.size()) {
      throw Error("the position of " + quote(type.name) + " is not among its lanes");
    }
    check_motions(type);
  }
}

std::optional<TypeNumber> find_sharing_name(const std::vector<WireType>& types, TypeKind kind,
                                            const WireName& wanted) {
  std::optional<TypeNumber> found;
  for (TypeNumber number = 0; number < types.size(); ++number) {
    if (types[number].kind != kind) continue;
    if (types[number].name == wanted.name) return number;
    if (!found && share_a_name(types[number], wanted)) found = number;
  }
  return found;
}

}  // namespace

WireSchema::WireSchema() : tables_(std::make_shared<WireTables>()) {}

WireSchema::WireSchema(WireTables tables, Lanes lanes) {
  try {
    check_printable("the game's name", tables.game);
    check_printable("the build string", tables.build);
    check_definitions(tables);
    check_types(tables, lanes);
  } catch (const Error& error) {
    throw Error(std::string{"invalid schema: "} + error.what());
  }
  tables_ = std::make_shared<WireTables>(std::move(tables));
}

std::optional<TypeNumber> WireSchema::find(TypeKind kind, std::string_view name) const {
  for (TypeNumber number = 0; number < types().size(); ++number) {
    if (types()[number].kind == kind && answers_to(types()[number], name)) return number;
  }
  return std::nullopt;
}

TypeNumber WireSchema::require(TypeKind kind, std::string_view name) const {
  if (const auto number = find(kind, name)) return *number;
  std::vector<std::string_view> known;
  for (const WireType& type : types()) {
    if (type.kind == kind) known.push_back(type.name);
  }
  std::sort(known.begin(), known.end());
  throw_unknown(name_of(kind), name, known);
}

std::optional<TypeNumber> WireSchema::match(const WireSchema& other, TypeNumber type) const {
  const WireType& theirs = other.types()[type];
  const auto ours = find_sharing_name(types(), theirs.kind, theirs);
  // Of two of their types that could be one of ours, only the better one is.
  if (ours && find_sharing_name(other.types(), theirs.kind, types()[*ours]) == type) return ours;
  return std::nullopt;
}

const char* name_of(TypeKind kind) {
  static constexpr std::array names{"component", "command", "event", "join data", "input"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace tickwire::detail
