#include "schema/typed/local_schema.hpp"

#include <algorithm>

#include "schema/json/json_text.hpp"
#include "schema/typed/controller.hpp"
#include "typed/declarations.hpp"
#include "typed/table_builder.hpp"

namespace tickwire::detail {
namespace {

const Declaration* declared_component(const Declarations& all, const ComponentType& type) {
  for (const Declaration& declared : all.types) {
    if (declared.kind == TypeKind::component && *declared.info->cpp == type) return &declared;
  }
  return nullptr;
}

bool is_listed_or_begins_so(const std::vector<Key>& keys, const Key& key) {
  if (std::find(keys.begin(), keys.end(), key) != keys.end()) return true;
  return key.kind() == Key::Kind::tuple && !key.items().empty() &&
         is_listed_or_begins_so(keys, key.items()[0]);
}

std::array<std::uint32_t, 2> position_lanes(const Declaration& declared,
                                            const std::vector<Lane>& lanes) {
  const bool nested = declared.position_y.empty();
  const auto find = [&](const std::string& path, std::uint32_t skip) {
    for (std::uint32_t lane = 0; lane < lanes.size(); ++lane) {
      const std::string& name = lanes[lane].name;
      if (!(nested ? name.starts_with(path + ".") : name == path) || skip-- > 0) continue;
      if (is_real(lanes[lane].kind) || is_integer(lanes[lane].kind)) return lane;
      break;
    }
    throw Error(
        "component " + quote(declared.name) + ": the position " + quote(path) + " must be " +
        (nested ? "a struct or an array of at least two numbers" : "a number") +
        " among the first " + std::to_string(max_lanes) + ", in a field that holds only numbers");
  };
  return {find(declared.position_x, 0),
          nested ? find(declared.position_x, 1) : find(declared.position_y, 0)};
}

Motion motion_lanes(const Declaration& declared, const FieldMotion& motion,
                    const std::vector<Lane>& lanes) {
  const std::string name = motion.field->name;
  const auto in_field = [&](const Lane& lane) {
    return lane.name == name || lane.name.starts_with(name + ".");
  };
  const auto first = std::ranges::find_if(lanes, in_field);
  const std::span found(first, std::find_if_not(first, lanes.end(), in_field));
  const bool snaps = motion.kind == MotionKind::snap;
  const bool is_angle = motion.kind == MotionKind::angle;
  const auto fits = [&](const Lane& lane) {
    return is_real(lane.kind) || (snaps && is_integer(lane.kind));
  };
  if (std::ranges::all_of(found, fits) &&
      (snaps ? !found.empty() : found.size() == (is_angle ? 1 : 4))) {
    return {motion.kind, static_cast<std::uint32_t>(first - lanes.begin()),
            static_cast<std::uint32_t>(found.size()), motion.amount};
  }
  throw Error("component " + quote(declared.name) + ": field " + quote(name) + " must be " +
              (snaps      ? "one or more numbers for snap_over"
               : is_angle ? "a float or a double to be an angle"
                          : "four floats or doubles to be a quaternion") +
              ", among the first " + std::to_string(max_lanes) + " numbers");
}

// The components that inputs and prediction need. A game that uses neither gets none.
void add_implied_components(std::deque<Declaration>& types) {
  const Declaration* input = nullptr;
  bool predicts = false;
  for (const Declaration& declared : types) {
    if (declared.predicted && (declared.server_only || declared.rate > 0)) {
      throw Error("component " + quote(declared.name) +
                  " is predicted, so clients need each of its values: it cannot " +
                  (declared.server_only ? "be server-only" : "have a rate"));
    }
    predicts = predicts || declared.predicted;
    if (declared.input == nullptr) continue;
    if (input != nullptr) {
      throw Error("commands " + quote(input->name) + " and " + quote(declared.name) +
                  " are both sent each tick; a game has one input, so put their fields together");
    }
    input = &declared;
  }
  if (input != nullptr) {
    types.push_back({.info = &input->input->info(), .name = "tickwire.Input", .server_only = true});
  }
  if (predicts) {
    types.push_back(
        {.info = &type_of<Controller>(), .name = "tickwire.Controller", .owner_only = true});
  }
}

}  // namespace

struct LocalSchema::Contents {
  Declarations declarations;
  WireSchema wire;
  std::vector<LocalType> types;
  std::vector<const TypeInfo*> structs;
  std::vector<const LocalType*> predicted;
};

LocalSchema::LocalSchema(const Schema& schema, SchemaForm form) {
  const auto contents = std::make_shared<Contents>(Contents{Declarations::of(schema)});
  contents_ = contents;
  add_implied_components(contents->declarations.types);
  std::vector<const Declaration*> chosen;
  for (const Declaration& declared : contents->declarations.types) {
    const bool is_transient =
        declared.kind == TypeKind::component && transient(*declared.info->cpp);
    const bool is_secret = declared.server_only || declared.kind == TypeKind::input;
    if (form == SchemaForm::client ? is_secret : form == SchemaForm::full && is_transient) continue;
    contents->types.push_back({declared.info, declared.info->cpp, declared.kind,
                               static_cast<TypeNumber>(chosen.size()), is_transient,
                               declared.motions, declared.predicted, declared.input});
    chosen.push_back(&declared);
  }
  BuiltTables built = build_tables(contents->declarations, chosen, form == SchemaForm::client);
  const WireSchema laid_out{built.tables};
  for (std::size_t number = 0; number < chosen.size(); ++number) {
    const Declaration& declared = *chosen[number];
    const std::vector<Lane>& lanes = laid_out.types()[number].lanes;
    WireType& type = built.tables.types[number];
    if (form == SchemaForm::client) {
      type.rate = declared.rate;
      type.each_tick = declared.input != nullptr;
      type.predicted = declared.predicted;
    }
    if (declared.predicted) contents->predicted.push_back(&contents->types[number]);
    if (!declared.position_x.empty()) type.position = position_lanes(declared, lanes);
    for (const FieldMotion& motion : declared.motions) {
      type.motions.push_back(motion_lanes(declared, motion, lanes));
    }
  }
  std::ranges::sort(contents->predicted, {},
                    [&](const LocalType* type) { return chosen[type->number]->name; });
  contents->wire = WireSchema{std::move(built.tables)};
  contents->structs = std::move(built.structs);
}

const WireSchema& LocalSchema::wire() const { return contents_->wire; }
const std::vector<LocalType>& LocalSchema::types() const { return contents_->types; }
const LocalType& LocalSchema::require(TypeKind kind, const ComponentType& type) const {
  if (const LocalType* found = find(kind, type)) return *found;
  throw Error("the schema declares no " + std::string(name_of(kind)) + " of type " +
              std::string(type.name));
}

const LocalType* LocalSchema::each_tick() const {
  const auto found = std::ranges::find_if(types(), [](const auto& type) { return type.input; });
  return found == types().end() ? nullptr : &*found;
}

const std::vector<const LocalType*>& LocalSchema::predicted() const { return contents_->predicted; }

bool LocalSchema::has_adapters() const {
  std::vector<const TypeInfo*> reached;
  for (const LocalType& type : types()) {
    if (type.kind == TypeKind::component) reached.push_back(type.info);
  }
  const auto reach = [&](TypeRef type) {
    if (type != nullptr && std::ranges::count(reached, &type()) == 0) reached.push_back(&type());
  };
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const TypeInfo& type = *reached[i];
    if (type.kind == ValueKind::adapted) return true;
    for (const FieldInfo& field : type.fields) reach(field.type);
    reach(type.item);
    reach(type.key);
  }
  return false;
}

const TypeInfo* LocalSchema::struct_of(std::uint32_t message) const {
  return contents_->structs[message];
}

const LocalType* LocalSchema::find(TypeKind kind, const ComponentType& type) const {
  for (const LocalType& local : types()) {
    if (local.kind == kind && *local.type == type) return &local;
  }
  return nullptr;
}

bool LocalSchema::server_only(const ComponentType& type, const Key& name) const {
  const Declaration* declared = declared_component(contents_->declarations, type);
  return !declared || declared->server_only ||
         is_listed_or_begins_so(declared->server_only_names, name);
}

bool LocalSchema::owner_only(const ComponentType& type, const Key& name) const {
  const Declaration* declared = declared_component(contents_->declarations, type);
  return declared &&
         (declared->owner_only || is_listed_or_begins_so(declared->owner_only_names, name));
}

bool LocalSchema::server_only_tag(const Key& tag) const {
  return is_listed_or_begins_so(contents_->declarations.server_only_tags, tag);
}

bool LocalSchema::server_only_relation(const Key& tag) const {
  return is_listed_or_begins_so(contents_->declarations.server_only_relations, tag);
}

bool LocalSchema::transient(const ComponentType& type) const {
  const auto& listed = contents_->declarations.transient_types;
  const Declaration* declared = declared_component(contents_->declarations, type);
  return (declared && declared->transient) ||
         std::ranges::any_of(listed, [&](const ComponentType* other) { return *other == type; });
}

}  // namespace tickwire::detail
