#include "output/replaced_state.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace tickwire::detail {
namespace {

// Values are compared as they print, since two schemas can encode one value differently.
using PrintedParts = std::map<Part, std::string>;

// Nothing if `terms` has no type for one of the parts.
std::optional<PrintedParts> printed_parts(const WireState& state, EntityId id,
                                          const WireSchema& terms) {
  PrintedParts parts;
  for (auto& [part, value] : state.parts(id)) {
    std::string json;
    if (part.type != Part::no_type) {
      const std::string& name = state.schema().types()[part.type].name;
      const std::optional<TypeNumber> type = terms.find(TypeKind::component, name);
      if (!type || terms.types()[*type].name != name) return std::nullopt;
      state.schema().to_json(part.type, value, json);
      part.type = *type;
    }
    parts.emplace(std::move(part), std::move(json));
  }
  return parts;
}

bool log_changed_parts(const WireState& before, const WireState& after, EntityId id,
                       ChangeLog& log) {
  const std::optional<PrintedParts> had = printed_parts(before, id, after.schema());
  const std::optional<PrintedParts> has = printed_parts(after, id, after.schema());
  if (!had || !has || before.uid(id) != after.uid(id)) return false;
  for (const auto& [part, json] : *had) {
    if (!has->contains(part)) log.changes.push_back({id, part, false});
  }
  for (const auto& [part, json] : *has) {
    const auto old = had->find(part);
    if (old == had->end() || old->second != json) log.changes.push_back({id, part, true});
  }
  return true;
}

}  // namespace

void log_state_difference(const WireState& before, const WireState& after, ChangeLog& log) {
  log.removed.clear();
  log.changes.clear();
  log.columns.clear();
  log.created.clear();
  std::vector<EntityId> kept;
  for (const EntityId id : before.ids()) {
    if (!after.contains(id)) {
      log.removed.push_back({id, log.complete});
    } else if (log_changed_parts(before, after, id, log)) {
      kept.push_back(id);
    } else {
      log.removed.push_back({id, true});
    }
  }
  std::ranges::set_difference(after.ids(), kept, std::back_inserter(log.created));
}

}  // namespace tickwire::detail
