#include "room_editor.hpp"

#include "c/columns/mirror_column.hpp"
#include "schema/json/json_text.hpp"
#include "schema/typed/decoder.hpp"
#include "schema/typed/encoder.hpp"
#include "schema/typed/erased_object.hpp"
#include "tickwire/detail/access.hpp"

namespace tickwire::detail {

const void* RoomEditor::find(EntityId id, const ComponentType& type, const Key& name) const {
  Pool* pool = Access::find_pool(registry_, type, name);
  if (pool == nullptr || !registry_.find(id)) return nullptr;
  for (; id; id = Access::parent(registry_, id)) {
    if (const void* object = pool->find(id.index())) return object;
  }
  return nullptr;
}

const tw_value* RoomEditor::get(EntityId id, std::string_view component) {
  const Part part = component_named(types_.wire(), component);
  const void* object = find(id, *types_.types()[part.type].type, part.key);
  if (object == nullptr) return nullptr;
  std::string bytes;
  Encoder(types_, part.type).encode(object, bytes);
  value_.start();
  value_.add_message(types_.wire(), part.type, bytes);
  return value_.root();
}

void RoomEditor::set(EntityId id, std::string_view component, const nlohmann::json& value) {
  const Part part = component_named(types_.wire(), component);
  if (!registry_.find(id)) throw Error("the room has no entity " + std::to_string(id.value()));
  const ComponentType& type = *types_.types()[part.type].type;
  ErasedObject object(type, find(id, type, part.key));
  std::string base;
  Encoder(types_, part.type).encode(object.get(), base);
  try {
    const auto item_base = [this](std::uint32_t message) {
      return default_message(types_, message);
    };
    const std::string bytes =
        types_.wire().from_json(part.type, value, {.base = base, .item_base = item_base});
    Decoder(types_.wire(), part.type, types_, part.type).decode(bytes, object.get());
  } catch (const Error& error) {
    throw Error("component " + quote(component) + ": " + error.what());
  }
  Access::set(registry_, id, Access::pool(registry_, type, part.key), object.get());
}

}  // namespace tickwire::detail
