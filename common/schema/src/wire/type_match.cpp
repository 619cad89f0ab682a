#include "wire/type_match.hpp"

#include "schema/wire/wire_names.hpp"

namespace tickwire::detail {
namespace {

std::string describe_type(const WireSchema& schema, const WireField& field, int depth);

std::string describe_type(const WireSchema& schema, const WireMessage& message, int depth) {
  if (message.form == MessageForm::structure) return "a struct";
  if (message.form == MessageForm::variant) return "a variant";
  return depth > 3 ? "..." : describe_type(schema, message.fields.back(), depth + 1);
}

std::string describe_type(const WireSchema& schema, const WireField& field, int depth) {
  static constexpr std::array shapes{"", "an optional of ", "an array of ", "a vector of ",
                                     "a map to "};
  return shapes.at(static_cast<std::size_t>(field.shape)) +
         (field.kind == ValueKind::structure
              ? describe_type(schema, schema.messages()[field.target], depth)
              : name_of(field.kind));
}

[[noreturn]] void throw_clash(const std::string& path, const std::string& remote,
                              const std::string& local) {
  throw Error("the types of \"" + path + "\" clash: it was written as " + remote + " and is " +
              local + " here; give one of them a new name");
}

/// Widths and precisions may differ, and an enum may have been described since.
bool kinds_agree(ValueKind a, ValueKind b) {
  const auto is_whole = [](ValueKind kind) {
    return is_integer(kind) || kind == ValueKind::enumeration;
  };
  return a == b || (is_real(a) && is_real(b)) || (is_whole(a) && is_whole(b));
}

bool shapes_agree(FieldShape a, FieldShape b) {
  const auto is_sequence = [](FieldShape shape) {
    return shape == FieldShape::array || shape == FieldShape::list;
  };
  return a == b || (is_sequence(a) && is_sequence(b));
}

}  // namespace

TypeMatch::TypeMatch(const WireSchema& remote, TypeNumber remote_type, const WireSchema& local,
                     TypeNumber local_type)
    : remote_(remote),
      local_(local),
      root_(
          &match_messages({remote.types()[remote_type].message, local.types()[local_type].message},
                          local.types()[local_type].name, 0)) {}

const MessageMatch& TypeMatch::match_messages(Pair pair, const std::string& path, int depth) {
  const auto [place, added] = messages_.try_emplace(pair);
  MessageMatch& match = place->second;
  if (!added) return match;
  const WireMessage& remote = remote_.messages()[pair.first];
  const WireMessage& local = local_.messages()[pair.second];
  if (remote.form != local.form) {
    throw_clash(path, describe_type(remote_, remote, 0), describe_type(local_, local, 0));
  }
  match.remote = &remote;
  const bool by_position = remote.form == MessageForm::wrapper || remote.form == MessageForm::entry;
  const auto pairs = pair_by_name(remote.fields, local.fields);
  for (std::size_t i = 0; i < remote.fields.size(); ++i) {
    const WireField& field = remote.fields[i];
    if (by_position || pairs[i]) {
      const WireField& ours = local.fields[by_position ? i : *pairs[i]];
      const std::string inner = remote.form == MessageForm::wrapper ? path : path + "." + ours.name;
      match.fields.push_back(match_fields(field, ours, inner, deeper(depth)));
    } else {
      match.fields.push_back({&field});
      dropped_.push_back((remote.form == MessageForm::variant ? "alternative " : "field ") + path +
                         "." + field.name);
    }
  }
  return match;
}

FieldMatch TypeMatch::match_fields(const WireField& remote, const WireField& local,
                                   const std::string& path, int depth) {
  if (!kinds_agree(remote.kind, local.kind) || !shapes_agree(remote.shape, local.shape)) {
    throw_clash(path, describe_type(remote_, remote, 0), describe_type(local_, local, 0));
  }
  if (local.shape == FieldShape::array &&
      (remote.shape == FieldShape::list || remote.length > local.length)) {
    dropped_.push_back("items of " + path + " past the first " + std::to_string(local.length));
  }
  FieldMatch match{&remote, &local};
  if (remote.kind == ValueKind::structure) {
    match.message = &match_messages({remote.target, local.target}, path, depth);
  } else if (remote.kind == ValueKind::enumeration && local.kind == remote.kind) {
    match.enumeration = match_enums({remote.target, local.target});
  }
  return match;
}

const EnumMatch* TypeMatch::match_enums(Pair pair) {
  const auto [place, added] = enums_.try_emplace(pair);
  auto& changed = place->second.changed;
  if (added) {
    const WireEnum& remote = remote_.enums()[pair.first];
    const WireEnum& local = local_.enums()[pair.second];
    const auto pairs = pair_by_name(remote.enumerators, local.enumerators);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      // Of several names for one number, the first that is known here decides.
      std::optional<std::int64_t>& number = changed[remote.enumerators[i].number];
      if (!number && pairs[i]) number = local.enumerators[*pairs[i]].number;
    }
    for (const WireEnumerator& enumerator : remote.enumerators) {
      if (changed[enumerator.number]) continue;
      dropped_.push_back("enumerator " + local.name + "." + enumerator.name);
    }
    std::erase_if(changed, [](const auto& item) { return item.second == item.first; });
  }
  return changed.empty() ? nullptr : &place->second;
}

}  // namespace tickwire::detail
