// Reading a mirror's state and its notices.
#include <algorithm>

#include "c/api/entry.hpp"
#include "c/values/given_value.hpp"
#include "values/descriptions.hpp"

using namespace tickwire::detail;
using tickwire::EntityId;

namespace {

void give_entities(const std::vector<EntityId>& ids, tw_entity* out, std::size_t capacity,
                   std::size_t* count) {
  give_count(ids.size(), out != nullptr, capacity, count);
  if (out != nullptr) std::ranges::transform(ids, out, &EntityId::value);
}

EntityIndex::Predicate owns(const WireState& state, Part part) {
  return [&state, part = std::move(part)](EntityId id) { return state.has(id, part); };
}

Part tag_named(const tw_value* tag) { return {.key = key_of(*required(tag, "tag"))}; }

std::vector<EntityId> tagged(const UntypedMirror& mirror, const tw_value* tag) {
  const EntityIndex::Predicate has_tag = owns(mirror.state(), tag_named(tag));
  std::vector<EntityId> ids = mirror.index().ids();
  std::erase_if(ids, std::not_fn(has_tag));
  for (const EntityIndex::Heir& heir : mirror.index().heirs(has_tag)) ids.push_back(heir.id);
  std::ranges::sort(ids, {}, &EntityId::index);
  return ids;
}

}  // namespace

tw_status tw_schema(tw_mirror* mirror, const tw_value** schema) {
  return reading_mirror(mirror, [&](UntypedMirror& self) {
    *required(schema, "schema") = nullptr;
    ValueTree& tree = self.new_value();
    describe_schema(self.state().schema(), tree);
    *schema = tree.root();
  });
}

tw_status tw_entities(tw_mirror* mirror, const tw_value* tag, tw_entity* entities, size_t capacity,
                      size_t* count) {
  return reading_mirror(mirror, [&](const UntypedMirror& self) {
    if (tag != nullptr) return give_entities(tagged(self, tag), entities, capacity, count);
    std::vector<EntityId> ids = self.index().ids();
    std::erase(ids, EntityId::global());
    give_entities(ids, entities, capacity, count);
  });
}

tw_status tw_find(tw_mirror* mirror, const tw_value* uid, tw_entity* entity) {
  return reading_mirror(mirror, [&](const UntypedMirror& self) {
    *required(entity, "entity") = 0;
    *entity = self.index().find(key_of(*required(uid, "uid"))).value();
    return ok_or_none(*entity != 0);
  });
}

tw_status tw_get(tw_mirror* mirror, tw_entity entity, const char* component,
                 const tw_value** value) {
  return reading_mirror(mirror, [&](UntypedMirror& self) -> tw_status {
    *required(value, "value") = nullptr;
    const WireState& state = self.state();
    const Part part = component_named(state.schema(), required(component, "component"));
    const EntityId holder = self.index().holder(EntityId(entity), owns(state, part));
    if (!holder) return TW_NONE;
    ValueTree& tree = self.new_value();
    tree.add_message(state.schema(), part.type, state.value(holder, part).value());
    *value = tree.root();
    return TW_OK;
  });
}

tw_status tw_has_tag(tw_mirror* mirror, tw_entity entity, const tw_value* tag) {
  return reading_mirror(mirror, [&](const UntypedMirror& self) {
    const EntityId holder =
        self.index().holder(EntityId(entity), owns(self.state(), tag_named(tag)));
    return ok_or_none(static_cast<bool>(holder));
  });
}

tw_status tw_targets(tw_mirror* mirror, tw_entity entity, const tw_value* relation,
                     tw_entity* targets, size_t capacity, size_t* count) {
  return reading_mirror(mirror, [&](const UntypedMirror& self) {
    const WireState& state = self.state();
    const tickwire::Key tag = key_of(*required(relation, "relation"));
    std::vector<EntityId> ids;
    // It owns nothing, so that the walk goes over all its ancestors.
    self.index().holder(EntityId(entity), [&](EntityId id) {
      for_each_edge(state, id, [&](const Part& part) {
        if (part.kind() == Part::Kind::relation && part.key == tag) ids.push_back(part.target);
      });
      return false;
    });
    std::ranges::sort(ids, {}, &EntityId::index);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    give_entities(ids, targets, capacity, count);
  });
}

tw_status tw_describe(tw_mirror* mirror, tw_entity entity, const tw_value** value) {
  return reading_mirror(mirror, [&](UntypedMirror& self) -> tw_status {
    *required(value, "value") = nullptr;
    if (!self.state().shows(EntityId(entity))) return TW_NONE;
    ValueTree& tree = self.new_value();
    describe_entity(self.state(), EntityId(entity), tree);
    *value = tree.root();
    return TW_OK;
  });
}

tw_status tw_next(tw_mirror* mirror, tw_notice* notice) {
  return with_mirror(
      mirror,
      [&](UntypedMirror& self) {
        return ok_or_none(self.notices().take(cleared(notice, "notice")));
      },
      TW_FAILED);
}

tw_status tw_watch(tw_mirror* mirror, const char* type) {
  return with_mirror(mirror, [&](UntypedMirror& self) { self.watch(required(type, "type")); });
}
