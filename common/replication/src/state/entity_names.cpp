#include "replication/state/entity_names.hpp"

#include <algorithm>

#include "schema/wire/key_codec.hpp"
#include "schema/wire/message_visitor.hpp"

namespace tickwire::detail {
namespace {

class MentionFinder : public MessageVisitor<MentionFinder> {
 public:
  explicit MentionFinder(const WireSchema& schema) : MessageVisitor(schema) {}

  void on_zeros(const WireField&, std::uint32_t) {}
  void on_scalar(const WireField& field, const WireItem& item) {
    if (field.kind == ValueKind::string) found.texts.push_back(item.bytes);
    if (field.kind == ValueKind::entity && item.lane != 0) {
      found.ids.emplace_back(static_cast<std::uint64_t>(item.lane));
    }
  }

  Mentions found;
};

std::string uid_text(const Key& uid) {
  if (uid.kind() == Key::Kind::text) return std::string(uid.text());
  std::string json;
  key_to_json(uid, json);
  return json;
}

}  // namespace

Mentions Mentions::in(const WireSchema& schema, TypeNumber type, std::string_view value) {
  MentionFinder finder(schema);
  finder.visit(schema.types()[type].message, value);
  return std::move(finder.found);
}

bool Mentions::include(EntityId id, std::string_view name) const {
  return std::ranges::count(ids, id) != 0 ||
         (!name.empty() && std::ranges::count(texts, name) != 0);
}

EntityNames::EntityNames(const WireSchema& schema) {
  for (TypeNumber type = 0; type < schema.types().size(); ++type) {
    if (schema.types()[type].kind != TypeKind::component) continue;
    for (const WireField& field : schema.messages()[schema.types()[type].message].fields) {
      const bool is_text = field.kind == ValueKind::string && !field.repeated();
      if (is_text && field.name == "name") fields_.emplace_back(type, field);
    }
  }
}

void EntityNames::follow(const WireState& state, const ChangeLog& log) {
  for (const EntityId id : std::exchange(leaving_, {})) names_.erase(id);
  for (const ChangeLog::Removed& removed : log.removed) {
    if (!state.contains(removed.id)) leaving_.push_back(removed.id);
  }
  for (const EntityId id : log.created) read(state, id);
  for (const ChangeLog::Change& change : log.changes) {
    const auto has_name = [&](const auto& entry) { return entry.first == change.part.type; };
    if (std::ranges::any_of(fields_, has_name)) read(state, change.id);
  }
}

std::string_view EntityNames::of(EntityId id) const {
  const auto found = names_.find(id);
  return found == names_.end() ? std::string_view() : found->second;
}

void EntityNames::read(const WireState& state, EntityId id) {
  if (!state.contains(id)) return;
  const Key uid = state.uid(id);
  std::string name = uid.empty() ? "" : uid_text(uid);
  for (const auto& [type, field] : fields_) {
    const auto value = name.empty() ? state.value(id, {.type = type}) : std::nullopt;
    if (value) name = ItemCursor(field, ParsedMessage(*value).of(field)).next_or_zero().bytes;
  }
  if (name.empty()) {
    names_.erase(id);
  } else {
    names_[id] = std::move(name);
  }
}

}  // namespace tickwire::detail
