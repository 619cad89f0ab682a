// A world as plain maps, read through the public API, and who should see what of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>

#include "games/sample_game.hpp"

namespace tickwire::test {

inline constexpr double model_view_radius = 16;

using ModelFacts = std::map<std::string, std::string>;

template <class... Values>
std::string words(const Values&... values) {
  std::ostringstream out;
  ((out << std::hexfloat << values << ' '), ...);
  return out.str();
}

inline std::string text_of(const Body& v) { return words(v.x, v.y); }
inline std::string text_of(const Health& v) { return words(v.amount); }
inline std::string text_of(const Wide& v) {
  return words(v.real, v.whole, v.flag, v.pair[0], v.pair[1]);
}
inline std::string text_of(const Ammo& v) { return words(v.count); }
inline std::string text_of(const Secret& v) { return words(v.code); }
inline std::string text_of(int v) { return words(v); }
inline std::string text_of(const Bag& v) {
  std::string text = words(v.label, v.weight);
  for (const int item : v.items) text += words(item);
  return text;
}

/// Calls `fn(T(), name, label)` for each component that the random changes use.
template <class Fn>
void for_each_sample_component(const Fn& fn) {
  fn(Body(), Key(), "Body");
  fn(Health(), Key(), "Health");
  fn(Wide(), Key(), "Wide");
  fn(Bag(), Key(), "Bag");
  fn(Ammo(), Key(), "Ammo");
  fn(Secret(), Key(), "Secret");
  fn(int(), Key("hp"), "hp");
  fn(int(), Key("slot", 1), "slot");
  fn(int(), Key("seed"), "seed");
}

struct Thing {
  ModelFacts facts;
  /// Relations and links, which show only with their target.
  std::map<EntityId, ModelFacts> edges;
  std::optional<Audience> audience;
  Owner owner;
  std::optional<Body> at;
  /// Those that inherit from it directly.
  std::vector<EntityId> heirs;
};

inline Thing thing_of(ConstEntity entity) {
  Thing thing;
  if (!entity.uid().empty()) thing.facts["uid"] = entity.uid().to_string();
  for_each_sample_component([&]<class T>(const T&, const Key& name, const char* label) {
    if (entity.owns<T>(name)) thing.facts[label] = text_of(entity.get<T>(name));
  });
  for (const Key& tag : entity.tags()) thing.facts["tag " + tag.to_string()] = "yes";
  for (const auto& [tag, target] : entity.relations())
    thing.edges[target]["rel " + tag.to_string()] = "yes";
  for (const ConstEntity target : entity.link_targets<int>()) {
    thing.edges[target]["link"] = text_of(entity.get_link<int>(target));
  }
  if (entity.has<Audience>()) thing.audience = entity.get<Audience>();
  if (entity.has<Owner>()) thing.owner = entity.get<Owner>();
  if (entity.owns<Body>()) thing.at = entity.get<Body>();
  for (const ConstEntity heir : entity.origins(is_a)) thing.heirs.push_back(heir);
  return thing;
}

inline std::map<EntityId, Thing> things_of(const Registry& registry) {
  std::map<EntityId, Thing> things{{EntityId::global(), thing_of(registry.global())}};
  registry.each([&](ConstEntity entity) { things[entity] = thing_of(entity); });
  return things;
}

struct Watcher {
  PlayerId id;
  std::vector<Team> teams;
  std::optional<Body> at;

  bool is_in(const std::optional<Team>& team) const {
    return team && std::ranges::count(teams, *team) != 0;
  }
  bool owns(const Thing& thing) const {
    return thing.owner.player == id || is_in(thing.owner.team);
  }
  bool is_in_audience(const Thing& thing) const {
    return !thing.audience || owns(thing) || std::ranges::count(thing.audience->players, id) != 0 ||
           std::ranges::any_of(thing.audience->teams, [&](Team team) { return is_in(team); });
  }
  bool needs(const Thing& thing, const std::map<EntityId, Thing>& all) const {
    return is_in_audience(thing) || std::ranges::any_of(thing.heirs, [&](EntityId heir) {
             return needs(all.at(heir), all);
           });
  }
  bool sees_within(const Thing& thing, const std::map<EntityId, Thing>& all,
                   double distance) const {
    const bool near = !thing.at || !thing.heirs.empty() ||
                      (at && std::abs(at->x - thing.at->x) <= distance &&
                       std::abs(at->y - thing.at->y) <= distance);
    return needs(thing, all) && near;
  }
};

struct WorldModel {
  std::map<EntityId, Thing> things;
  std::map<PlayerId, Watcher> watchers;

  explicit WorldModel(Room& room) : things(things_of(room.registry())) {
    for (const Player player : room.players()) {
      const auto own = things.find(player.entity().id());
      watchers[player] = {player, player.teams(),
                          own == things.end() ? std::nullopt : own->second.at};
    }
  }
};

}  // namespace tickwire::test
