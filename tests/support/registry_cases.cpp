#include "registry_cases.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tickwire/detail/access.hpp"

namespace tickwire::test {

void to_json(nlohmann::json& json, const Vec2& value) { json = {value.x, value.y}; }
void from_json(const nlohmann::json& json, Vec2& value) { value = {json.at(0), json.at(1)}; }

namespace {

using Json = nlohmann::json;

Key case_key(const Json& json) {
  if (json.is_array()) return {case_key(json.at(0)), case_key(json.at(1))};
  return json.get<std::string>();
}

/// Calls `fn(T{}, name)` for a component's key.
template <class Fn>
auto with_case_type(const Json& key, Fn fn) {
  const Key name = key.is_array() ? case_key(key.at(0)) : Key();
  const Json& type = key.is_array() ? key.at(1) : key;
  if (type == "int") return fn(0, name);
  if (type == "str") return fn(std::string(), name);
  if (type == "vec2") return fn(Vec2(), name);
  throw Error("unknown type " + type.dump());
}

Entity case_entity(Registry& registry, const Json& uid) {
  return uid == "global" ? registry.global() : registry[case_key(uid)];
}

/// An entity that was never used, or was destroyed, is a handle to nothing.
ConstEntity find_case_entity(const Registry& registry, const Json& uid) {
  return uid == "global" ? registry.global() : registry.find(case_key(uid)).value_or(ConstEntity());
}

std::string case_uid(ConstEntity entity) {
  return entity.id() == EntityId::global() ? "global" : std::string(entity.uid().text());
}

Json sorted_case_uids(const std::vector<ConstEntity>& entities) {
  std::vector<std::string> uids(entities.size());
  std::transform(entities.begin(), entities.end(), uids.begin(), case_uid);
  std::sort(uids.begin(), uids.end());
  return uids;
}

void apply_case_step(Registry& registry, const Json& step) {
  const std::string op = step.at("op");
  const Entity e = case_entity(registry, step.at("e"));
  const Entity to = step.contains("to") ? case_entity(registry, step["to"]) : Entity();
  const Key relation = step.contains("rel") ? case_key(step["rel"]) : is_a;
  if (op == "add_tag") {
    e.add_tag(case_key(step.at("tag")));
  } else if (op == "remove_tag") {
    e.remove_tag(case_key(step.at("tag")));
  } else if (op == "set_rel" || op == "set_isa") {
    e.set_relation(relation, to);
  } else if (op == "add_rel") {
    e.add_relation(relation, to);
  } else if (op == "remove_rel") {
    e.remove_relation(relation, to);
  } else if (op == "clear_rel" || op == "clear_isa") {
    e.remove_relation(relation);
  } else if (op == "destroy") {
    e.destroy();
  } else {
    with_case_type(step.at("key"), [&]<class T>(const T&, const Key& name) {
      if (op == "set") return e.set_named(name, step.at("value").get<T>());
      if (op == "remove") return e.remove<T>(name);
      if (op == "set_link") return e.set_link(to, step.at("value").get<T>(), name);
      if (op == "remove_link") return e.remove_link<T>(to, name);
      throw Error("unknown op " + op);
    });
  }
}

Query case_query(const Registry& registry, const Json& json);

Query case_term(const Registry& registry, const Json& term) {
  if (term.contains("tag")) return has_tag(case_key(term["tag"]));
  if (term.contains("key")) {
    return with_case_type(term["key"],
                          []<class T>(const T&, const Key& name) { return has<T>(name); });
  }
  const bool reversed = term.contains("from");
  const Json& other = term.at(reversed ? "from" : "to");
  OtherEnd end;
  if (other.is_object()) {
    end = case_query(registry, other);
  } else if (other != "*") {
    end = find_case_entity(registry, other);
  }
  if (term.contains("rel")) {
    const Key tag = case_key(term["rel"]);
    return reversed ? related_from(tag, end) : related_to(tag, end);
  }
  return with_case_type(term.at("link"), [&]<class T>(const T&, const Key& name) {
    return reversed ? linked_from<T>(end, name) : linked_to<T>(end, name);
  });
}

Query case_query(const Registry& registry, const Json& json) {
  const auto terms = [&](const char* clause) {
    std::vector<Query> list;
    for (const Json& term : json[clause]) list.push_back(case_term(registry, term));
    return list;
  };
  Query query;
  if (json.contains("all_of")) query = query.all_of(terms("all_of"));
  if (json.contains("any_of")) query = query.any_of(terms("any_of"));
  if (json.contains("none_of")) query = query.none_of(terms("none_of"));
  return json.at("traverse").get<bool>() ? query : query.own();
}

Json answer_case_query(const Registry& registry, const Json& json) {
  const auto matches = registry.query(case_query(registry, json));
  std::vector<ConstEntity> visited;
  matches.each([&](ConstEntity entity) { visited.push_back(entity); });
  Json listed = sorted_case_uids(matches.entities());
  if (sorted_case_uids(visited) != listed) throw Error("each() and entities() disagree");
  return listed;
}

Json answer_case_step(const Registry& registry, const Json& step) {
  const std::string check = step.at("check");
  if (check == "query") return answer_case_query(registry, step.at("query"));
  const ConstEntity e = find_case_entity(registry, step.at("e"));
  if (check == "has_tag") return e.has_tag(case_key(step.at("tag")));
  if (check == "targets") {
    return e.alive() ? sorted_case_uids(e.targets(case_key(step.at("rel")))) : Json::array();
  }
  if (check == "target") {
    try {
      const auto target = e.alive() ? e.target(case_key(step.at("rel"))) : std::nullopt;
      return target ? Json(case_uid(*target)) : Json();
    } catch (const Error& error) {
      if (std::string_view(error.what()).find("several targets") == std::string_view::npos) throw;
      return "ambiguous";
    }
  }
  if (check != "get" && check != "get_link") throw Error("unknown check " + check);
  return with_case_type(step.at("key"), [&]<class T>(const T&, const Key& name) {
    const T* value = check == "get"
                         ? e.try_get<T>(name)
                         : e.try_get_link<T>(find_case_entity(registry, step.at("to")), name);
    return value != nullptr ? Json(*value) : Json();
  });
}

void play_case(const Json& json, Registry& registry, const CasePlayer& player,
               CaseResults& results) {
  ++results.cases;
  std::size_t number = 0;
  for (const Json& step : json.at("steps")) {
    ++number;
    const auto fail = [&](const std::string& what) {
      results.failures.push_back("case " + json.at("id").dump() + ", step " +
                                 std::to_string(number) + " " + step.dump() + ": " + what);
    };
    try {
      if (step.contains("check")) {
        ++results.checks;
        const Json answer =
            answer_case_step(player.answering ? player.answering(registry) : registry, step);
        if (answer != step.at("expect")) fail("got " + answer.dump());
      } else if (step.at("op") != "save_load") {
        apply_case_step(registry, step);
      } else if (player.save_load) {
        player.save_load(registry);
      } else {
        save_and_load_image(registry);
      }
    } catch (const std::exception& error) {
      return fail(error.what());
    }
  }
}

}  // namespace

std::string registry_cases_path() {
  const char* named = std::getenv("TICKWIRE_REGISTRY_CASES");
  return named != nullptr && *named != '\0' ? named : TICKWIRE_DATA_DIR "/registry_cases.jsonl";
}

CaseResults play_registry_cases(const std::function<CasePlayer(Registry&)>& start,
                                const std::string& path) {
  std::ifstream file(path);
  if (!file) throw Error("cannot read " + path);
  CaseResults results;
  for (std::string line; std::getline(file, line);) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    Registry registry;
    const CasePlayer player = start ? start(registry) : CasePlayer();
    play_case(Json::parse(line), registry, player, results);
  }
  return results;
}

void save_and_load_image(Registry& registry) {
  using detail::Access;
  const detail::ComponentType& text = detail::component_type<std::string>();
  const auto complete = [&](detail::ComponentType& type) { type = type == text ? text : type; };
  const auto copy = [](const detail::ComponentType& type, void* to, const void* from) {
    type.destroy(to);
    type.copy(to, from);
  };
  detail::Image image = Access::capture(registry);
  for (auto& pool : image.pools) complete(pool.type);
  for (auto& links : image.links) complete(links.type);

  Registry loaded;
  Access::restore(loaded, image);
  for (const auto& pool : image.pools) {
    const detail::Pool& from = *Access::find_pool(registry, pool.type, pool.name);
    const detail::Pool& to = *Access::find_pool(loaded, pool.type, pool.name);
    for (std::uint32_t i = 0; i < from.size(); ++i) copy(pool.type, to.at(i), from.at(i));
  }
  for (const auto& links : image.links) {
    for (const auto& [origin, target] : links.pairs) {
      const EntityId from = Access::id_at(registry, origin);
      const EntityId to = Access::id_at(registry, target);
      copy(links.type, Access::find_link(loaded, from, links.type, links.name, to),
           Access::find_link(registry, from, links.type, links.name, to));
    }
  }
  registry = std::move(loaded);
}

}  // namespace tickwire::test
