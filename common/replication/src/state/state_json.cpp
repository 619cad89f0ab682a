#include "replication/state/state_json.hpp"

#include <algorithm>
#include <tuple>

#include "schema/json/json_text.hpp"
#include "schema/wire/key_codec.hpp"

namespace tickwire::detail {
namespace {

// A member whose value is a list or an object, which is left out if it gets no items.
class JsonMember {
 public:
  JsonMember(std::string& out, std::string_view name, std::string_view brackets)
      : out_(out), name_(name), brackets_(brackets) {}
  JsonMember(const JsonMember&) = delete;
  JsonMember& operator=(const JsonMember&) = delete;
  ~JsonMember() {
    if (opened_) out_ += brackets_[1];
  }

  std::string& item() {
    out_ += ", ";
    if (!std::exchange(opened_, true))
      out_.append("\"").append(name_).append("\": ") += brackets_[0];
    return out_;
  }

 private:
  std::string& out_;
  std::string_view name_;
  std::string_view brackets_;
  bool opened_ = false;
};

struct ShownPart {
  const Part* part;
  // Empty if the part was removed.
  std::optional<std::string> value;
};

void append_part_label(const WireSchema& schema, const Part& part, std::string& out) {
  append_json_string(component_label(schema.types()[part.type].name, part.key), out);
}

void append_relation_json(const WireState& state, const ShownPart& shown, std::string& out) {
  const WireSchema& schema = state.schema();
  const Part& part = *shown.part;
  if (part.kind() == Part::Kind::relation) {
    key_to_json(part.key, out += "{\"tag\": ");
  } else {
    append_part_label(schema, part, out += "{\"component\": ");
  }
  append_json_number(part.target.value(), out += ", \"target\": ");
  if (part.kind() == Part::Kind::link && shown.value) {
    schema.to_json(part.type, *shown.value, out += ", \"value\": ", state.limit());
  }
  out += '}';
}

void append_parts_json(const WireState& state, const std::vector<ShownPart>& parts,
                       std::string& out) {
  const WireSchema& schema = state.schema();
  for (const bool present : {true, false}) {
    JsonMember tags(out, present ? "tags" : "removed_tags", "[]");
    for (const auto& [part, value] : parts) {
      if (part->kind() == Part::Kind::tag && value.has_value() == present) {
        key_to_json(part->key, tags.item());
      }
    }
  }
  {
    JsonMember components(out, "components", "{}");
    for (const auto& [part, value] : parts) {
      if (part->kind() != Part::Kind::component) continue;
      append_part_label(schema, *part, components.item());
      out += value ? ": " : ": null";
      if (value) schema.to_json(part->type, *value, out, state.limit());
    }
  }
  for (const bool present : {true, false}) {
    JsonMember relations(out, present ? "relations" : "removed_relations", "[]");
    for (const Part::Kind kind : {Part::Kind::relation, Part::Kind::link}) {
      for (const ShownPart& shown : parts) {
        if (shown.part->kind() == kind && shown.value.has_value() == present) {
          append_relation_json(state, shown, relations.item());
        }
      }
    }
  }
}

void append_changes_json(const WireState& state, const ChangeLog& log, std::string& out,
                         EntityId only) {
  JsonMember changed(out, "changed", "[]");
  const std::vector<ChangeLog::Change> changes = sorted_changes(log, state.limit());
  std::vector<ShownPart> parts;
  for (auto next = changes.begin(); next != changes.end();) {
    const EntityId id = next->id;
    const bool wanted = !only || id == only;
    for (parts.clear(); next != changes.end() && next->id == id; ++next) {
      if (!wanted) continue;
      parts.push_back({&next->part, next->present ? state.value(id, next->part) : std::nullopt});
    }
    if (!wanted) continue;
    append_json_number(id.value(), changed.item() += "{\"id\": ");
    append_parts_json(state, parts, out);
    out += '}';
  }
}

}  // namespace

void append_entity_json(const WireState& state, EntityId id, std::string& out) {
  append_json_number(id.value(), out += "{\"id\": ");
  if (const Key uid = state.uid(id); !uid.empty()) key_to_json(uid, out += ", \"uid\": ");
  std::vector<PartValue> parts = state.parts(id);
  std::vector<ShownPart> shown;
  shown.reserve(parts.size());
  for (PartValue& part : parts) shown.push_back({&part.part, std::move(part.value)});
  append_parts_json(state, shown, out);
  out += '}';
}

void write_state_json(const WireState& state, std::uint64_t tick,
                      const std::function<void(std::string_view)>& write) {
  std::string text = "{\"tick\": ";
  append_json_number(tick, text);
  text += ", \"entities\": [";
  const char* separator = "\n  ";
  for (const EntityId id : state.ids()) {
    append_entity_json(state, id, text += std::exchange(separator, ",\n  "));
    write(text);
    text.clear();
  }
  write(text += "]}\n");
}

std::string state_json(const WireState& state, std::uint64_t tick) {
  std::string text;
  write_state_json(state, tick, [&](std::string_view piece) { text += piece; });
  return text;
}

void append_value_json(const WireSchema& schema, TypeNumber type, std::string_view value,
                       std::string& out, MemoryLimit limit) {
  append_json_string(schema.types()[type].name, out += '{');
  schema.to_json(type, value, out += ": ", limit);
  out += '}';
}

std::vector<ChangeLog::Change> sorted_changes(const ChangeLog& log, MemoryLimit limit) {
  std::size_t bytes = 0;
  for (const ChangeLog::Column& column : log.columns) {
    bytes += column.count * (sizeof(ChangeLog::Change) + key_footprint(column.part.key));
  }
  limit.require(bytes <= limit.bytes(), "the list of a tick's changes");
  std::vector<ChangeLog::Change> changes = log.changes;
  changes.reserve(changes.size() + log.column_ids.size());
  for (const ChangeLog::Column& column : log.columns) {
    for (const EntityId id : std::span(log.column_ids).subspan(column.first, column.count)) {
      changes.push_back({id, column.part, true});
    }
  }
  std::ranges::sort(changes, [](const auto& a, const auto& b) {
    return std::tie(a.id, a.part, a.present) < std::tie(b.id, b.part, b.present);
  });
  // A stream can change one part any number of times, and each would be printed with a copy of its
  // last value.
  const auto repeats = std::ranges::unique(changes, [](const auto& a, const auto& b) {
    return a.id == b.id && a.part == b.part && a.present == b.present;
  });
  changes.erase(repeats.begin(), repeats.end());
  return changes;
}

void append_tick_json(const WireState& state, const ChangeLog& log, std::string& out,
                      EntityId only) {
  append_json_number(log.tick, out += "{\"tick\": ");
  if (log.stride > 1) append_json_number(std::uint64_t{log.stride}, out += ", \"stride\": ");
  {
    JsonMember created(out, "created", "[]");
    for (const EntityId id : log.created) {
      if (!only || id == only) append_entity_json(state, id, created.item());
    }
  }
  append_changes_json(state, log, out, only);
  for (const bool destroyed : {true, false}) {
    JsonMember ids(out, destroyed ? "removed" : "hidden", "[]");
    for (const ChangeLog::Removed& removed : log.removed) {
      if (removed.destroyed != destroyed || (only && removed.id != only)) continue;
      append_json_number(removed.id.value(), ids.item());
    }
  }
  {
    JsonMember events(out, "events", "[]");
    for (const auto& [type, value, age] : log.events) {
      append_value_json(state.schema(), type, value, events.item(), state.limit());
    }
  }
  if (log.stride > 1) {
    JsonMember ticks(out, "event_ticks", "[]");
    for (const ChangeLog::Event& event : log.events) {
      append_json_number(log.tick - event.age, ticks.item());
    }
  }
  if (log.me) append_json_number(log.me->value(), out += ", \"me\": ");
  if (log.acked) append_json_number(*log.acked, out += ", \"acked\": ");
  {
    JsonMember rejected(out, "rejected", "[]");
    for (const auto& [sequence, reason] : log.rejected) {
      append_json_number(sequence, rejected.item() += "{\"sequence\": ");
      append_json_string(reason, out += ", \"reason\": ");
      out += '}';
    }
  }
  out += '}';
}

}  // namespace tickwire::detail
