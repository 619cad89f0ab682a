#include "c/values/given_value.hpp"

#include <nlohmann/json.hpp>

#include "c/api/border.hpp"
#include "schema/json/json_input.hpp"
#include "schema/json/json_text.hpp"
#include "schema/wire/key_codec.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {
namespace {

// Values can share their items, or be their own. Both limits are far past what a server takes.
constexpr int deepest_value = 3 * max_nesting;
constexpr std::size_t largest_value = std::size_t{1} << 26U;

class GivenValueReader {
 public:
  nlohmann::json read(const tw_value& value, int depth = 0) {
    if (depth > deepest_value) throw_invalid("the value is nested too deeply, or contains itself");
    spend(16);
    switch (value.kind) {
      case TW_NULL:
        return nullptr;
      case TW_BOOL:
        return value.integer != 0;
      case TW_INT:
        return value.integer;
      case TW_UINT:
      case TW_ENTITY:
        return static_cast<std::uint64_t>(value.integer);
      case TW_ENUM:
        return value.text != nullptr ? nlohmann::json(text_of(value))
                                     : nlohmann::json(value.integer);
      case TW_REAL:
        return value.real;
      case TW_TEXT:
        return text_of(value);
      case TW_JSON:
        return parse_json(text_of(value));
      case TW_LIST:
      case TW_MAP:
        return read_list(value, depth);
      case TW_STRUCT:
        return read_struct(value, depth);
      default:
        throw_invalid("a value has the unknown kind " + std::to_string(value.kind));
    }
  }

 private:
  void spend(std::size_t bytes) {
    if (bytes > left_) throw_invalid("the value is larger than 64 MiB");
    left_ -= bytes;
  }

  std::string_view text_of(const tw_value& value) {
    const char* text = required(value.text, "the text of a value");
    const std::size_t size =
        value.count != 0 && value.kind != TW_ENUM ? value.count : std::strlen(text);
    spend(size);
    return {text, size};
  }

  static std::span<const tw_value> items_of(const tw_value& value) {
    if (value.count == 0) return {};
    return {required(value.items, "the array of a value's items"), value.count};
  }

  nlohmann::json read_list(const tw_value& value, int depth) {
    nlohmann::json list = nlohmann::json::array();
    for (const tw_value& item : items_of(value)) list.push_back(read(item, depth + 1));
    return list;
  }

  nlohmann::json read_struct(const tw_value& value, int depth) {
    nlohmann::json::object_t members;
    for (const tw_value& item : items_of(value)) {
      const std::string_view name = required(item.name, "the name of a struct's item");
      spend(name.size());
      if (!members.emplace(std::string(name), read(item, depth + 1)).second) {
        throw_invalid("a struct has " + quote(name) + " twice");
      }
    }
    return members;
  }

  std::size_t left_ = largest_value;
};

}  // namespace

nlohmann::json json_of(const tw_value& value) { return GivenValueReader().read(value); }
Key key_of(const tw_value& value) { return key_from_json(json_of(value)); }

}  // namespace tickwire::detail

const tw_value* tw_member(const tw_value* value, const char* name) {
  if (value == nullptr || name == nullptr || value->kind != TW_STRUCT || value->items == nullptr) {
    return nullptr;
  }
  const std::span items(value->items, value->count);
  for (const tw_value& item : items) {
    if (item.name != nullptr && std::strcmp(item.name, name) == 0) return &item;
  }
  for (const tw_value& item : items) {
    for (const char* const* former = item.former_names; former && *former; ++former) {
      if (std::strcmp(*former, name) == 0) return &item;
    }
  }
  return nullptr;
}
