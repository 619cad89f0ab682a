#pragma once

#include <cstdint>
#include <string_view>

#include "schema/wire/wire_format.hpp"
#include "wire/type_match.hpp"

namespace tickwire::detail {

/// What a container allocates for each item.
inline std::size_t item_footprint(const TypeInfo& container) {
  constexpr std::size_t node = 48;
  if (container.kind == ValueKind::vector) {
    return container.item().cpp->size + (container.has_nodes ? node : 0);
  }
  if (container.kind != ValueKind::map) return 0;
  return node + container.key().cpp->size + container.item().cpp->size;
}

/// Reads remote bytes into a local object that holds its default value, and leaves alone whatever
/// they do not speak of.
class ObjectReader {
 public:
  /// `allowance` is the memory that containers' items may take, in bytes.
  explicit ObjectReader(std::uint64_t allowance) : allowance_(allowance) {}

  void read_message(const MessageMatch& match, const WireItem& item, const TypeInfo& declared,
                    void* value, int depth);
  /// `value` is the field itself.
  void read_field(const FieldMatch& match, FieldTokens tokens, const TypeInfo& declared,
                  void* value, int depth);

  FieldPath& path() { return path_; }
  const Allowance& allowance() const { return allowance_; }

 private:
  void read_variant(const MessageMatch& match, const ParsedMessage& parsed, const TypeInfo& type,
                    void* variant, int depth);
  void read_array(const FieldMatch& match, ItemCursor& items, const TypeInfo& type, void* array,
                  int depth);
  void add_item(const FieldMatch& match, const WireItem& item, const TypeInfo& type,
                void* container, int depth);
  void read_item(const FieldMatch& match, const WireItem& item, const TypeInfo& declared,
                 void* value, int depth);

  Allowance allowance_;
  FieldPath path_;
};

}  // namespace tickwire::detail
