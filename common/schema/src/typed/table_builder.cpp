#include "typed/table_builder.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "schema/wire/wire_names.hpp"

namespace tickwire::detail {
namespace {

/// A C++ name without its namespaces: `Pair<geo::Circle, 2>` gives `Pair_Circle_2`.
std::string bare_name(std::string_view cpp) {
  std::string name;
  std::string word;
  for (const char c : std::string{cpp} + ",") {
    if (c == ':' || word == "struct" || word == "class" || word == "enum") {
      word.clear();
    } else if (c != '<' && c != '>' && c != ',') {
      if (c != ' ') word += c;
    } else if (!word.empty()) {
      name.append(name.empty() ? "" : "_").append(std::exchange(word, {}));
    }
  }
  return to_identifier(name);
}

/// Template arguments are left out, since compilers spell them differently.
std::string short_name(const TypeInfo& type) {
  switch (type.kind) {
    case ValueKind::structure:
    case ValueKind::enumeration:
    case ValueKind::adapted: {
      const std::string_view cpp = type.cpp->name;
      return bare_name(cpp.ends_with('>') ? cpp.substr(0, cpp.find('<')) : cpp);
    }
    case ValueKind::array:
    case ValueKind::vector:
    case ValueKind::optional:
    case ValueKind::map:
      return to_identifier(name_of(type.kind) + ("_" + short_name(type.item())));
    default:
      return name_of(type.kind);
  }
}

/// Pairs are told apart by what they hold, in words that are the same for every compiler.
std::string alternative_name(const TypeInfo& type) {
  if (!type.is_pair) return short_name(type);
  return "pair_" + alternative_name(type.fields[0].type()) + "_" +
         alternative_name(type.fields[1].type());
}

/// The precision at one place in a type, and the rules for the fields under it.
struct PrecisionScope {
  double step = 0;
  std::vector<PrecisionRule> rules;

  void apply(PrecisionRule rule) {
    if (rule.path.empty()) {
      step = rule.step;
    } else {
      rules.push_back(std::move(rule));
    }
  }

  PrecisionScope inside(std::size_t field) const {
    PrecisionScope inner{step, {}};
    for (const PrecisionRule& rule : rules) {
      if (rule.path[0] == field) inner.apply({{rule.path.begin() + 1, rule.path.end()}, rule.step});
    }
    return inner;
  }
};

class TableBuilder {
 public:
  explicit TableBuilder(const Declarations& declarations) : declarations_(declarations) {}

  BuiltTables build(const std::vector<const Declaration*>& types, bool with_precision) {
    built_.tables.game = declarations_.game;
    built_.tables.build = declarations_.build;
    // The declared types come first, so that their messages get their names.
    for (const Declaration* declared : types) {
      PrecisionScope scope;
      if (with_precision) {
        for (const PrecisionRule& rule : declared->precisions) scope.apply(rule);
      }
      const TypeInfo& info = unadapted(*declared->info);
      const bool is_struct = info.kind == ValueKind::structure;
      WireType type{{declared->name, declared->former_names}, declared->kind};
      type.message =
          add_message({&info, is_struct ? MessageForm::structure : MessageForm::wrapper, scope},
                      declared->name);
      type.owner_only = declared->owner_only;
      built_.tables.types.push_back(std::move(type));
    }
    // Defining one message may add others.
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const Source source = sources_[index];
      std::vector<WireField> fields = fields_of(source);
      built_.tables.messages[index].fields = std::move(fields);
    }
    return std::move(built_);
  }

 private:
  struct Source {
    const TypeInfo* type;
    MessageForm form;
    PrecisionScope scope;
  };

  std::uint32_t add_message(const Source& source, const std::string& name) {
    sources_.push_back(source);
    built_.structs.push_back(source.form == MessageForm::structure ? source.type : nullptr);
    built_.tables.messages.push_back({claim_name(to_identifier(name), names_), source.form, {}});
    return static_cast<std::uint32_t>(sources_.size() - 1);
  }

  std::uint32_t message_for(const Source& source) {
    for (std::uint32_t index = 0; index < sources_.size(); ++index) {
      const Source& known = sources_[index];
      if (known.form == source.form && known.scope.step == source.scope.step &&
          known.scope.rules.empty() && source.scope.rules.empty() &&
          *known.type->cpp == *source.type->cpp) {
        return index;
      }
    }
    return add_message(
        source, short_name(*source.type) + (source.form == MessageForm::entry ? "_entry" : ""));
  }

  std::uint32_t enum_for(const TypeInfo& type) {
    for (std::uint32_t index = 0; index < enums_.size(); ++index) {
      if (*enums_[index]->cpp == *type.cpp) return index;
    }
    WireEnum enumeration{claim_name(short_name(type), names_), {}};
    for (const EnumeratorInfo& item : type.enumerators) {
      WireEnumerator enumerator{{item.name, {}}, item.number};
      if (!enumeration.find(item.number)) enumerator.former_names = former_names(type, item.number);
      enumeration.enumerators.push_back(std::move(enumerator));
    }
    built_.tables.enums.push_back(std::move(enumeration));
    enums_.push_back(&type);
    return static_cast<std::uint32_t>(enums_.size() - 1);
  }

  std::vector<WireField> fields_of(const Source& source) {
    const TypeInfo& type = *source.type;
    switch (source.form) {
      case MessageForm::wrapper:
        return {field_for({"value", {}}, type, source.scope)};
      case MessageForm::variant:
        return alternatives_of(type, source.scope);
      case MessageForm::entry:
        // Keys are exact, or two could become one.
        return {item_for({"key", {}}, FieldShape::single, type.key(), {}),
                item_for({"value", {}}, FieldShape::single, type.item(), source.scope)};
      case MessageForm::structure:
        break;
    }
    std::vector<WireField> fields;
    fields.reserve(type.fields.size());
    for (const FieldInfo& field : type.fields) {
      fields.push_back(field_for({field.name, former_names(field)}, field.type(),
                                 source.scope.inside(fields.size())));
    }
    return fields;
  }

  std::vector<WireField> alternatives_of(const TypeInfo& variant, const PrecisionScope& scope) {
    std::vector<WireField> fields;
    std::set<std::string> taken;
    for (const FieldInfo& alternative : variant.fields) {
      const TypeInfo& type = alternative.type();
      std::string name = alternative_name(type);
      const auto is_namesake = [&](const FieldInfo& other) {
        return *other.type().cpp != *type.cpp && alternative_name(other.type()) == name;
      };
      if (std::ranges::any_of(variant.fields, is_namesake)) {
        name = bare_name(type.cpp->name);
      }
      WireName names{claim_name(name, taken), {}};
      if (names.name == name) names.former_names = former_names(type, std::nullopt);
      fields.push_back(item_for(std::move(names), FieldShape::optional, type, scope));
    }
    return fields;
  }

  WireField field_for(WireName names, const TypeInfo& declared, const PrecisionScope& scope) {
    const TypeInfo& type = unadapted(declared);
    switch (type.kind) {
      case ValueKind::optional:
        return item_for(std::move(names), FieldShape::optional, type.item(), scope);
      case ValueKind::vector:
        return item_for(std::move(names), FieldShape::list, type.item(), scope);
      case ValueKind::array: {
        WireField field = item_for(std::move(names), FieldShape::array, type.item(), scope);
        field.length = static_cast<std::uint32_t>(std::min<std::size_t>(type.length, UINT32_MAX));
        return field;
      }
      case ValueKind::map:
        return {std::move(names),
                {ValueKind::structure, {}},
                FieldShape::map,
                message_for({&type, MessageForm::entry, scope})};
      default:
        return item_for(std::move(names), FieldShape::single, type, scope);
    }
  }

  WireField item_for(WireName names, FieldShape shape, const TypeInfo& declared,
                     const PrecisionScope& scope) {
    const TypeInfo& type = unadapted(declared);
    WireField field{std::move(names), {type.kind, {}}, shape};
    if (is_real(type.kind) && scope.step != 0) {
      field.precision = Precision{scope.step};
    } else if (type.kind == ValueKind::enumeration && type.enumerators.empty()) {
      field.kind = type.storage;
    } else if (type.kind == ValueKind::enumeration) {
      field.target = enum_for(type);
    } else if (type.kind >= ValueKind::structure) {
      const MessageForm form = type.kind == ValueKind::structure ? MessageForm::structure
                               : type.kind == ValueKind::variant ? MessageForm::variant
                                                                 : MessageForm::wrapper;
      field.kind = ValueKind::structure;
      field.target = message_for({&type, form, scope});
    }
    return field;
  }

  std::vector<std::string> former_names(const FieldInfo& field) const {
    std::set<std::string> names;
    const auto collect = [&](const std::vector<FormerFieldName>& all) {
      for (const auto& [renamed, name] : all) {
        if (*renamed->owner == *field.owner && std::strcmp(renamed->name, field.name) == 0) {
          names.insert(name);
        }
      }
    };
    collect(declarations_.former_field_names);
    for (const Declaration& type : declarations_.types) collect(type.former_field_names);
    return {names.begin(), names.end()};
  }

  std::vector<std::string> former_names(const TypeInfo& type,
                                        std::optional<std::int64_t> number) const {
    std::set<std::string> names;
    for (const FormerValueName& former : declarations_.former_value_names) {
      if (*former.type->cpp == *type.cpp && former.number == number) names.insert(former.name);
    }
    return {names.begin(), names.end()};
  }

  const Declarations& declarations_;
  BuiltTables built_;
  std::vector<Source> sources_;
  std::vector<const TypeInfo*> enums_;
  std::set<std::string> names_;
};

}  // namespace

BuiltTables build_tables(const Declarations& declarations,
                         const std::vector<const Declaration*>& types, bool with_precision) {
  return TableBuilder{declarations}.build(types, with_precision);
}

}  // namespace tickwire::detail
