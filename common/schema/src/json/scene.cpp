#include "schema/json/scene.hpp"

#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_set.hpp>
#include <nlohmann/json.hpp>

#include "tickwire/detail/access.hpp"

#include "platform/utf8_path.hpp"
#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "schema/typed/registry_meter.hpp"
#include "schema/wire/key_codec.hpp"
#include "schema/wire/read_file.hpp"
#include "schema/wire/wire_names.hpp"

namespace tickwire::detail {
namespace {

/// Runs `step`, and puts what `where` returns before any error.
template <class Where, class Step>
auto within(const Where& where, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw Error(where() + ": " + error.what());
  }
}

void require_keys(const nlohmann::json& json, std::initializer_list<std::string_view> known) {
  if (!json.is_object()) throw_expected("an object", json);
  for (const auto& member : json.get_ref<const nlohmann::json::object_t&>()) {
    if (std::find(known.begin(), known.end(), member.first) == known.end()) {
      throw_unknown("key", member.first, known);
    }
  }
}

/// Calls `read` with the member `key`, if the object has it.
template <class Read>
void read_member(const nlohmann::json& object, const char* key, const Read& read) {
  if (const auto found = object.find(key); found != object.end()) {
    within([&] { return quote(key); }, [&] { read(*found); });
  }
}

const nlohmann::json::array_t& items_of(const nlohmann::json& json) {
  if (!json.is_array()) throw_expected("an array", json);
  return json.get_ref<const nlohmann::json::array_t&>();
}

std::uint64_t unsigned_from_json(const nlohmann::json& json) {
  return static_cast<std::uint64_t>(integer_from_json(json, ValueKind::uint64));
}

class SceneLoader {
 public:
  using Json = nlohmann::json;

  SceneLoader(const Schema& schema, Registry& registry, MemoryLimit limit)
      : schema_(schema, SchemaForm::scene), registry_(registry), meter_(registry, schema_, limit) {}

  std::uint64_t load(const Json& scene) {
    require_keys(scene, {"tick", "entities"});
    std::uint64_t tick = 0;
    read_member(scene, "tick", [&](const Json& json) { tick = unsigned_from_json(json); });
    read_member(scene, "entities", [&](const Json& json) {
      meter_.limit().require(items_of(json).size() < meter_.limit().indices(), "the list");
      for (const Json& item : items_of(json)) entries_.push_back({&item});
    });
    for_each_entry([&](Entry& entry) { identify(entry); });
    // Chosen ids are taken first, and all entities exist before any is referred to.
    for_each_entry([&](Entry& entry) { entry.id ? place(entry) : void(); });
    if (!placed_.empty() && placed_.size() < entries_.size()) {
      // An entity that was added to a printed state must not take the id of one that died there.
      for_each_entry([&](Entry& entry) { survey(*entry.json); });
      keep_named_ids_dead();
    }
    for_each_entry([&](Entry& entry) { entry.id ? void() : place(entry); });
    all_placed_ = true;
    for_each_entry([&](Entry& entry) { fill(*entry.json, entry.entity); });
    keep_named_ids_dead();
    return tick;
  }

 private:
  struct Entry {
    const Json* json;
    EntityId id;
    Key uid;
    Entity entity;
  };

  struct Codec {
    Decoder decoder;
    std::string defaults;
  };

  struct Component {
    const ComponentType& type;
    Key name;
    ErasedObject value;
    std::size_t owned = 0;
  };

  template <class Step>
  void for_each_entry(const Step& step) {
    for (Entry& entry : entries_) {
      const auto label = [&] {
        if (!entry.uid.empty()) return "entity " + entry.uid.to_string();
        if (entry.id) return "entity " + std::to_string(entry.id.value());
        return "entities[" + std::to_string(&entry - entries_.data()) + "]";
      };
      within(label, [&] { step(entry); });
    }
  }

  static void identify(Entry& entry) {
    read_member(*entry.json, "uid", [&](const Json& json) { entry.uid = key_from_json(json); });
    read_member(*entry.json, "id", [&](const Json& json) {
      entry.id = EntityId{unsigned_from_json(json)};
      if (!entry.id) throw Error("ids begin at 1");
    });
    require_keys(*entry.json, {"id", "uid", "tags", "components", "relations"});
  }

  void place(Entry& entry) {
    std::optional<Entity> existing;
    if (entry.id) {
      existing = registry_.find(entry.id);
    } else if (!entry.uid.empty()) {
      existing = registry_.find(entry.uid);
    }
    if (existing && placed_.contains(existing->id().value())) {
      throw Error(std::string{"another entity of the scene has its "} + (entry.id ? "id" : "uid"));
    }
    if (existing && existing->uid() == entry.uid) {
      entry.entity = *existing;
    } else if (entry.id) {
      entry.entity = meter_.create(entry.id, entry.uid);
    } else {
      entry.entity = entry.uid.empty() ? registry_.create() : registry_.create_with_uid(entry.uid);
    }
    placed_.insert(entry.entity.id().value());
  }

  // Only reads the values, for the ids in them. `fill` reports what else is wrong.
  void survey(const Json& json) {
    if (const auto components = json.find("components");
        components != json.end() && components->is_object()) {
      for (const auto& member : components->items()) read_component(member.key(), &member.value());
    }
    read_member(json, "relations", [&](const Json& relations) {
      for (const Json& relation : items_of(relations)) {
        if (!relation.contains("value") || !relation.value("component", Json()).is_string())
          continue;
        read_component(relation["component"].get_ref<const std::string&>(), &relation["value"]);
      }
    });
  }

  // No reader follows a registry as far as the indices that are past the limit.
  void note_id(EntityId id) {
    if (id.index() < meter_.limit().indices() && !registry_.find(id)) dead_.push_back(id);
  }

  void keep_named_ids_dead() { Access::keep_dead(registry_, std::exchange(dead_, {})); }

  void fill(const Json& json, Entity entity) {
    read_member(json, "tags", [&](const Json& tags) {
      for (const Json& tag : items_of(tags)) {
        entity.add_tag(key_from_json(tag));
        meter_.note_edge();
      }
    });
    if (const auto components = json.find("components"); components != json.end()) {
      if (!components->is_object()) throw_expected("an object of components", *components);
      for (const auto& [label, value] : components->get_ref<const Json::object_t&>()) {
        Component component = read_component(label, &value);
        meter_.set(entity, Access::pool(registry_, component.type, component.name),
                   component.value.get(), component.owned);
      }
    }
    read_member(json, "relations", [&](const Json& relations) {
      for (const Json& relation : items_of(relations)) relate(relation, entity);
    });
  }

  void relate(const Json& json, Entity origin) {
    require_keys(json, {"tag", "component", "target", "value"});
    const bool tagged = json.contains("tag");
    if (!json.contains("target") || tagged == json.contains("component") ||
        (tagged && json.contains("value"))) {
      throw Error(R"(each needs a "target", and either a "tag" or a "component" with its "value")");
    }
    const EntityId target = target_of(json["target"]);
    if (tagged) {
      origin.add_relation(key_from_json(json["tag"]), target);
      return meter_.note_edge();
    }
    if (!json["component"].is_string()) throw_expected("a component's name", json["component"]);
    Component link = read_component(json["component"].get_ref<const std::string&>(),
                                    json.contains("value") ? &json["value"] : nullptr);
    meter_.set_link(origin, link.type, link.name, target, link.value.get(), link.owned);
  }

  EntityId target_of(const Json& json) const {
    if (!json.is_number()) return with_uid(key_from_json(json));
    const EntityId id{unsigned_from_json(json)};
    if (!registry_.find(id)) throw Error("no entity has the id " + std::to_string(id.value()));
    return id;
  }

  EntityId with_uid(const Key& uid) const {
    if (const auto entity = registry_.find(uid)) return entity->id();
    throw Error("no entity has the uid " + uid.to_string());
  }

  Component read_component(const std::string& label, const Json* json) {
    auto [type_name, name] = parse_component_label(label);
    const TypeNumber number = schema_.wire().require(TypeKind::component, type_name);
    const ComponentType& type = *schema_.types()[number].type;
    Component component{type, std::move(name), ErasedObject{type}};
    if (!json) return component;
    auto codec = codecs_.find(number);
    if (codec == codecs_.end()) {
      const ValueAllowance allowance{.most = meter_.limit().bytes()};
      codec =
          codecs_.emplace(number, Codec{{schema_.wire(), number, schema_, number, allowance}, {}})
              .first;
      Encoder{schema_, number}.encode(component.value.get(), codec->second.defaults);
    }
    const JsonContext context{
        [&](std::string_view uid) { return all_placed_ ? with_uid(uid) : EntityId(); },
        codec->second.defaults,
        [&](std::uint32_t message) { return default_message(schema_, message); }, meter_.limit(),
        [&](EntityId id) { note_id(id); }};
    const std::string bytes =
        within([&] { return "component " + quote(label); },
               [&] { return schema_.wire().from_json(number, *json, context); });
    if (all_placed_) component.owned = codec->second.decoder.decode(bytes, component.value.get());
    return component;
  }

  LocalSchema schema_;
  Registry& registry_;
  RegistryMeter meter_;
  std::vector<Entry> entries_;
  boost::unordered_flat_set<std::uint64_t> placed_;
  bool all_placed_ = false;
  // The ids in values that name no entity.
  std::vector<EntityId> dead_;
  std::map<TypeNumber, Codec> codecs_;
};

nlohmann::json parse_scene(std::string_view text, MemoryLimit limit) {
  if (text.find('\n') != std::string_view::npos) return parse_json(text, limit);
  return within([] { return std::string{"line 1"}; }, [&] { return parse_json(text, limit); });
}

}  // namespace

std::uint64_t load_scene_text(std::string_view json, std::string_view source, const Schema& schema,
                              Registry& registry, MemoryLimit limit) {
  SceneLoader loader{schema, registry, limit};
  std::uint64_t tick = 0;
  Access::defer_hooks(registry);
  try {
    tick = within([&] { return std::string{source}; },
                  [&] { return loader.load(parse_scene(json, limit)); });
  } catch (...) {
    try {
      Access::run_deferred_hooks(registry);
    } catch (...) {
      // A hook may well trip over half a scene. The scene's own error is the one to report.
    }
    throw;
  }
  Access::run_deferred_hooks(registry);
  return tick;
}

std::uint64_t load_scene(const std::filesystem::path& file, const Schema& schema,
                         Registry& registry) {
  return load_scene_text(read_file(file), utf8_of(file), schema, registry);
}

}  // namespace tickwire::detail
