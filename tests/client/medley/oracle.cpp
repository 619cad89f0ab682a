// Usage: medley-oracle RECORDING PLAYER|"" [lossy]
//
// Prints what a typed C++ mirror shows in each tick, for the other languages to be held against.
// tests/client/bindings/medley.py describes the lines. With `lossy`, text is as C# would decode it.
#include <bit>
#include <boost/algorithm/hex.hpp>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <tickwire/replay.hpp>

#include "medley.hpp"

namespace medley {
namespace {

using Json = nlohmann::json;
using tickwire::ConstEntity;
using tickwire::Key;

bool lossy = false;

/// An optional is wrapped where its null would be taken for that of its surroundings.
template <class T>
Json plain(const T& value, bool nullable = false) {
  Json items = Json::array();
  if constexpr (std::floating_point<T>) {
    return std::isnan(value) ? "nan"
                             : "r" + std::to_string(std::bit_cast<std::int64_t>(double{value}));
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<std::int64_t>(value);
  } else if constexpr (std::integral<T>) {
    return value;
  } else if constexpr (std::same_as<T, EntityId>) {
    return value.value();
  } else if constexpr (std::same_as<T, std::string>) {
    return "t" + boost::algorithm::hex_lower(lossy && value == "\xff" ? "\xef\xbf\xbd" : value);
  } else if constexpr (is<T, std::optional>) {
    const Json inner = value ? plain(*value, true) : Json();
    return nullable ? Json::array({inner}) : inner;
  } else if constexpr (is<T, std::variant>) {
    std::visit([&](const auto& chosen) { items.push_back(plain(chosen, true)); }, value);
  } else if constexpr (is<T, std::map>) {
    for (const auto& [key, item] : value) items.push_back(Json::array({plain(key), plain(item)}));
    return Json::object({{"map", items}});
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& item : value) items.push_back(plain(item));
  } else if constexpr (!std::is_empty_v<T>) {
    boost::mp11::mp_for_each<boost::describe::describe_members<T, boost::describe::mod_public>>(
        [&](auto member) { items.push_back(plain(value.*member.pointer)); });
  }
  return items;
}

template <class... Items>
void print(const Items&... items) {
  std::cout << Json::array({Json(items)...}) << '\n';
}

template <class T>
void print_component(ConstEntity entity, const char* label, const Key& name = {}) {
  const T* value = name.empty() ? entity.try_get<T>() : entity.try_get<T>(name);
  if (value != nullptr) print("get", entity.id().value(), label, plain(*value, true));
}

template <class T>
void print_column(const tickwire::Registry& registry, const char* label) {
  registry.each([&](ConstEntity entity, const T& value) {
    print("row", entity.id().value(), label, plain(value));
  });
}

const std::array keys{Key{"é"}, Key{""}, Key{std::numeric_limits<std::int64_t>::max()},
                      Key{"slot", 1}, tickwire::is_a};

void print_entity(ConstEntity entity) {
  print_component<Spot>(entity, "Spot");
  print_component<Numbers>(entity, "Numbers");
  print_component<Rounded>(entity, "Rounded");
  print_component<Everything>(entity, "Everything");
  print_component<Empty>(entity, "Empty");
  print_component<Count>(entity, "Count");
  print_component<std::string>(entity, "string");
  print_component<std::optional<int>>(entity, "maybe");
  print_component<int>(entity, "int:hp", "hp");
  print_component<int>(entity, "int:1", 1);
  print_component<int>(entity, R"(int:"1")", "1");
  print_component<int>(entity, R"(int:["slot", 1])", {"slot", 1});
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (entity.has_tag(keys[key])) print("tag", entity.id().value(), key);
    for (const ConstEntity target : entity.targets(keys[key])) {
      print("target", entity.id().value(), key, target.id().value());
    }
  }
}

void print_tick(const tickwire::Replay& replay) {
  const tickwire::Registry& registry = replay.registry();
  print_entity(registry.global());
  for (const ConstEntity entity : registry.query({}).entities()) {
    print("entity", entity.id().value());
    print_entity(entity);
  }
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (const auto found = registry.find(keys[key])) print("uid", found->id().value(), key);
    for (const ConstEntity entity : registry.query(tickwire::has_tag(keys[key])).entities()) {
      print("tagged", entity.id().value(), key);
    }
  }
  print_column<Spot>(registry, "Spot");
  print_column<Numbers>(registry, "Numbers");
  print("tick", replay.tick(), replay.entity() ? replay.entity()->id().value() : 0);
}

}  // namespace
}  // namespace medley

int main(int argc, char** argv) {
  using namespace medley;
  if (argc < 3) return 2;
  lossy = argc > 3;
  tickwire::Replay replay{schema(), argv[1], {.player = argv[2]}};
  replay.on_create([](ConstEntity entity) { print("created", entity.id().value()); });
  replay.on_remove([](ConstEntity entity, tickwire::Removal why) {
    print("removed", entity.id().value(), why == tickwire::Removal::destroyed);
  });
  replay.on_event([](const Everything& event) { print("event", plain(event)); });
  replay.on_rejected([](std::uint64_t command, std::string_view) { print("rejected", command); });
  while (replay.step()) print_tick(replay);
}
