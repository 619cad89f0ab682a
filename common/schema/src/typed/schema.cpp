#include "tickwire/schema.hpp"

#include <algorithm>
#include <cmath>

#include "platform/read_real.hpp"
#include "schema/json/json_text.hpp"
#include "schema/wire/lane.hpp"
#include "schema/wire/wire_names.hpp"
#include "typed/declarations.hpp"

namespace tickwire {
namespace detail {
namespace {

[[noreturn]] void throw_about(const Declaration& type, const std::string& problem) {
  throw Error(name_of(type.kind) + (" " + quote(type.name)) + ": " + problem);
}

const FieldInfo& field_at(const TypeInfo& type, std::size_t offset) {
  if (type.kind == ValueKind::structure) {
    for (const FieldInfo& field : type.fields) {
      if (field.offset == offset) return field;
    }
  }
  throw Error("the member is not a described field of " + std::string{type.cpp->name});
}

struct ResolvedPath {
  std::vector<std::size_t> positions;
  std::string dotted;
  const TypeInfo* type;
};

ResolvedPath resolve(const Declaration& type, MemberPath offsets) {
  ResolvedPath path{{}, {}, type.info};
  for (const std::size_t offset : offsets) {
    const FieldInfo& field = field_at(*path.type, offset);
    path.positions.push_back(static_cast<std::size_t>(&field - path.type->fields.data()));
    path.dotted.append(path.dotted.empty() ? "" : ".").append(field.name);
    path.type = &field.type();
  }
  return path;
}

bool holds_reals(const TypeInfo& type, std::vector<const TypeInfo*>& seen) {
  if (std::find(seen.begin(), seen.end(), &type) != seen.end()) return false;
  seen.push_back(&type);
  return is_real(type.kind) || (type.item && holds_reals(type.item(), seen)) ||
         std::ranges::any_of(
             type.fields, [&](const FieldInfo& field) { return holds_reals(field.type(), seen); });
}

/// 0.01F is not 0.01, and would give every value ten more digits. 1.0F / 4096 is meant as it is.
double intended_step(double step) {
  int exponent = 0;
  if (static_cast<float>(step) != step || std::frexp(step, &exponent) == 0.5) return step;
  std::string text;
  append_json_number(static_cast<float>(step), text);
  return read_real(text).value_or(step);
}

Key nonempty_key(const Key& key) {
  if (key.empty()) throw Error("a name or a tag in a schema must not be the empty key");
  return key;
}

std::string former_name(std::string_view name) {
  check_name("the former name", name);
  return std::string{name};
}

}  // namespace

void declare_precision(Declaration& type, MemberPath path, double step) {
  if (!(step >= Precision::min_step && step <= Precision::max_step)) {
    throw_about(type, "a precision must be between 1e-15 and 1e15");
  }
  ResolvedPath field = resolve(type, path);
  if (std::vector<const TypeInfo*> seen; path.size() != 0 && !holds_reals(*field.type, seen)) {
    throw_about(type,
                "field " + quote(field.dotted) + " has no float or double to give a precision");
  }
  type.precisions.push_back({std::move(field.positions), intended_step(step)});
}

void declare_position(Declaration& type, MemberPath x, MemberPath y) {
  type.position_x = resolve(type, x).dotted;
  type.position_y = resolve(type, y).dotted;
}

void declare_motion(Declaration& type, std::size_t offset, MotionKind kind, double amount) {
  const FieldInfo& field = field_at(*type.info, offset);
  if (kind != MotionKind::quaternion && !(amount > 0 && std::isfinite(amount))) {
    throw_about(type, std::string(kind == MotionKind::angle ? "the full turn" : "the distance") +
                          " of field " + quote(field.name) + " must be positive and finite");
  }
  std::erase_if(type.motions,
                [&](const FieldMotion& old) { return old.field == &field && old.kind == kind; });
  type.motions.push_back({&field, kind, amount});
}

void declare_rate(Declaration& type, double per_second) {
  if (!(per_second > 0 && std::isfinite(per_second))) {
    throw_about(type, "the rate must be positive and finite");
  }
  type.rate = per_second;
}

void declare_former_name(Declaration& type, std::string_view name) {
  type.former_names.push_back(former_name(name));
}

void declare_former_name(Declaration& type, std::size_t offset, std::string_view name) {
  type.former_field_names.push_back({&field_at(*type.info, offset), former_name(name)});
}

void declare_each_tick(Declaration& type, const InputType& input) {
  if (type.kind != TypeKind::command) throw_about(type, "only a command can be sent each tick");
  type.input = &input;
}

void declare_predicted(Declaration& type) { type.predicted = true; }
void declare_server_only(Declaration& type) { type.server_only = true; }
void declare_owner_only(Declaration& type) { type.owner_only = true; }
void declare_transient(Declaration& type) { type.transient = true; }

}  // namespace detail

Schema::Schema(std::string_view game) : declarations_(std::make_unique<detail::Declarations>()) {
  detail::check_printable("the game's name", game);
  declarations_->game = game;
}

Schema::Schema(const Schema& other)
    : declarations_(std::make_unique<detail::Declarations>(*other.declarations_)) {}

Schema& Schema::operator=(const Schema& other) {
  if (this != &other) *declarations_ = *other.declarations_;
  return *this;
}

Schema::~Schema() = default;

std::string_view Schema::game() const { return declarations_->game; }
std::string_view Schema::build() const { return declarations_->build; }

Schema& Schema::build(std::string_view text) {
  detail::check_printable("the build string", text);
  declarations_->build = text;
  return *this;
}

detail::Declaration& Schema::declare(detail::TypeKind kind, const detail::TypeInfo& type,
                                     std::string_view name) {
  detail::check_name(std::string{"the "} + name_of(kind) + " name", name);
  for (const detail::Declaration& other : declarations_->types) {
    if (other.kind != kind) continue;
    if (other.name == name) detail::throw_about(other, "the name is declared twice");
    if (*other.info->cpp == *type.cpp) {
      detail::throw_about(other, "its type is declared again as " + detail::quote(name));
    }
  }
  return declarations_->types.emplace_back(detail::Declaration{kind, &type, std::string{name}});
}

Schema& Schema::add_transient(const detail::ComponentType& type) {
  declarations_->transient_types.push_back(&type);
  return *this;
}

Schema& Schema::restrict_name(const detail::ComponentType& type, const Key& name,
                              bool server_only) {
  for (detail::Declaration& declared : declarations_->types) {
    if (declared.kind != detail::TypeKind::component || *declared.info->cpp != type) continue;
    if (name == Key(declared.name)) {
      throw Error(name.to_string() + " is the name of the type, and not one for set_named; to " +
                  "restrict the type, write component<T>(name)." +
                  (server_only ? "server_only()" : "owner_only()"));
    }
    auto& names = server_only ? declared.server_only_names : declared.owner_only_names;
    names.push_back(detail::nonempty_key(name));
    return *this;
  }
  throw Error(std::string{type.name} + " is not a component of the schema; declare it before " +
              name.to_string() + " is restricted");
}

Schema& Schema::server_only_tag(const Key& tag) {
  declarations_->server_only_tags.push_back(detail::nonempty_key(tag));
  return *this;
}

Schema& Schema::server_only_relation(const Key& tag) {
  declarations_->server_only_relations.push_back(detail::nonempty_key(tag));
  return *this;
}

Schema& Schema::rename_field(const detail::TypeInfo& type, std::size_t offset,
                             std::string_view name) {
  declarations_->former_field_names.push_back(
      {&detail::field_at(type, offset), detail::former_name(name)});
  return *this;
}

Schema& Schema::rename_enumerator(const detail::TypeInfo& type, std::int64_t number,
                                  std::string_view name) {
  if (std::ranges::none_of(type.enumerators, [&](const detail::EnumeratorInfo& item) {
        return item.number == number;
      })) {
    throw Error(std::string{type.cpp->name} + " has no described enumerator " +
                std::to_string(number) + " to call " + detail::quote(name));
  }
  declarations_->former_value_names.push_back({&type, number, detail::former_name(name)});
  return *this;
}

Schema& Schema::rename_alternative(const detail::TypeInfo& type, std::string_view name) {
  declarations_->former_value_names.push_back({&type, std::nullopt, detail::former_name(name)});
  return *this;
}

}  // namespace tickwire
