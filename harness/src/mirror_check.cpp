#include "mirror_check.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "replication/state/sampling.hpp"
#include "replication/state/state_difference.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "sight_rule.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {
namespace {

using Listing = std::map<EntityId, ShownEntity>;

/// Writes what an entity of a registry holds itself, in the types that clients know.
class EntityWriter {
 public:
  explicit EntityWriter(const LocalSchema& types) : types_(types) {
    for (const LocalType& type : types.types()) encoders_.emplace_back(types, type.number);
  }

  std::string encode(TypeNumber type, const void* object) const {
    std::string value;
    encoders_[type].encode(object, value);
    return value;
  }

  /// With `filtered`, it leaves out what is server-only, and what is owner-only unless `owned`.
  ShownEntity write(ConstEntity entity, bool filtered, bool owned) const {
    ShownEntity shown{entity.uid(), {}};
    const auto add = [&](const ComponentType& type, const Key& name, EntityId target,
                         const void* object) {
      const LocalType* known = types_.find(TypeKind::component, type);
      if (known == nullptr) return;
      if (filtered && (types_.server_only(type, name) || (!owned && types_.owner_only(type, name))))
        return;
      shown.parts.push_back({{known->number, name, target}, encode(known->number, object)});
    };
    std::vector<Pool*> pools;
    Access::pools_of(entity.registry(), entity, pools);
    for (const Pool* pool : pools)
      add(pool->type(), pool->name(), {}, pool->find(entity.id().index()));
    for (const LinkView& link : Access::links(entity.registry(), entity)) {
      add(link.type, link.name, link.target, link.value);
    }
    for (const Key& tag : entity.tags()) {
      if (filtered && types_.server_only_tag(tag)) continue;
      shown.parts.push_back({{Part::no_type, tag, {}}, {}});
    }
    for (const auto& [tag, target] : entity.relations()) {
      if (filtered && types_.server_only_relation(tag)) continue;
      shown.parts.push_back({{Part::no_type, tag, target}, {}});
    }
    return shown;
  }

 private:
  const LocalSchema& types_;
  std::vector<Encoder> encoders_;
};

Listing list_received(const WireState& received) {
  Listing listing;
  for (const EntityId id : received.ids()) listing[id] = ShownEntity::in(received, id).value();
  return listing;
}

// The global entity always exists, and a relation or link shows only while both its ends do.
void normalize(Listing& listing) {
  listing.try_emplace(EntityId::global());
  for (auto& [id, entity] : listing) {
    std::erase_if(entity.parts, [&](const PartValue& each) {
      return each.part.target && !listing.contains(each.part.target);
    });
    std::ranges::sort(entity.parts, {}, &PartValue::part);
  }
}

std::vector<std::string> compare(const StateComparer& comparer, Listing left, Listing right,
                                 std::size_t limit) {
  std::set<EntityId> ids;
  for (Listing* listing : {&left, &right}) {
    normalize(*listing);
    for (const auto& entry : *listing) ids.insert(entry.first);
  }
  const auto take = [](Listing& listing, EntityId id) {
    const auto found = listing.find(id);
    return found != listing.end() ? std::optional(std::move(found->second)) : std::nullopt;
  };
  std::vector<std::string> lines;
  for (auto id = ids.begin(); id != ids.end() && lines.size() < limit; ++id) {
    comparer.compare_entity(take(left, *id), take(right, *id), *id, lines);
  }
  lines.resize(std::min(lines.size(), limit));
  return lines;
}

// Between two of its samples, a component need only be there.
void excuse_old_values(LiveRoom& room, bool far, const WireState& received, EntityId id,
                       ShownEntity& expected) {
  for (auto& [part, value] : expected.parts) {
    if (part.kind() != Part::Kind::component) continue;
    const double rate = room.types().wire().types()[part.type].rate;
    if (!far && room.room().tick() % sampling_period(rate, room.tick_rate()) == 0) continue;
    if (received.contains(id)) value = received.value(id, part).value_or(value);
  }
}

Listing list_room(LiveRoom& room, std::optional<PlayerId> player, const WireState& received) {
  const Registry& registry = room.room().registry();
  std::optional<SightRule> rule;
  if (player) {
    std::optional<Sight> sight = room.sight_of(*player);
    if (!sight) return {};
    rule.emplace(registry, room.types(), *player, std::move(*sight));
  }
  const EntityWriter writer(room.types());
  Listing listing;
  for (const EntityId id : Access::entities(registry)) {
    using Verdict = SightRule::Verdict;
    const ConstEntity entity = registry.get(id);
    const Verdict verdict = rule ? rule->verdict(entity) : Verdict::shown;
    if (verdict == Verdict::shown || (verdict == Verdict::either && received.contains(id))) {
      listing[id] = writer.write(entity, true, !rule || rule->owns(entity));
      excuse_old_values(room, rule && rule->may_be_old(entity, room.room().tick()), received, id,
                        listing[id]);
    }
  }
  return listing;
}

// Turns the server's values into the client's, and drops those of types that the client lacks.
void translate(Listing& listing, const WireSchema& remote, const LocalSchema& types,
               const EntityWriter& writer) {
  std::map<TypeNumber, Decoder> decoders;
  for (auto& [id, entity] : listing) {
    std::erase_if(entity.parts, [&](const PartValue& each) {
      return each.part.type != Part::no_type && !types.wire().match(remote, each.part.type);
    });
    for (auto& [part, value] : entity.parts) {
      if (part.type == Part::no_type) continue;
      const TypeNumber own = types.wire().match(remote, part.type).value();
      ErasedObject object(*types.types()[own].type);
      decoders.try_emplace(part.type, remote, part.type, types, own)
          .first->second.decode(value, object.get());
      part.type = own;
      value = writer.encode(own, object.get());
    }
  }
}

}  // namespace

std::vector<std::string> differences_from_room(LiveRoom& room, std::optional<PlayerId> player,
                                               const WireState& received, std::size_t limit) {
  return compare({room.types().wire(), "the room", received.schema(), "the mirror"},
                 list_room(room, player, received), list_received(received), limit);
}

std::vector<std::string> differences_from_received(const Registry& registry,
                                                   const LocalSchema& types,
                                                   const WireState& received, std::size_t limit) {
  const EntityWriter writer(types);
  Listing expected = list_received(received);
  translate(expected, received.schema(), types, writer);
  Listing actual;
  for (const EntityId id : Access::entities(registry)) {
    actual[id] = writer.write(registry.get(id), false, true);
  }
  return compare({types.wire(), "the room", types.wire(), "the mirror"}, std::move(expected),
                 std::move(actual), limit);
}

}  // namespace tickwire::detail
