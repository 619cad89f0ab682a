#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

#include "schema/wire/wire_schema.hpp"
#include "tickwire/key.hpp"
#include "tickwire/tickwire.h"

namespace tickwire::detail {

/// Builds one tw_value for a caller, and owns all that it points to.
///
/// Each `add` puts a value on a stack, and `close` makes those since a `mark` the items of another.
class ValueTree {
 public:
  /// Frees the last value.
  void start(MemoryLimit limit = {});
  /// The one value that is on the stack.
  const tw_value* root() const { return stack_.data(); }

  void add(const tw_value& value);
  void add_entity(EntityId id);
  void add_text(std::string_view text);
  void add_enumerator(const WireEnumerator& enumerator);
  void add_key(const Key& key);
  void add_json(const nlohmann::json& json);
  /// A value of the game's, in the shape that it has in JSON. Throws if it is malformed.
  void add_message(const WireSchema& schema, TypeNumber type, std::string_view bytes);

  std::size_t mark() const { return stack_.size(); }
  void close(std::int32_t kind, std::size_t mark);
  /// Names the value that was added last.
  void name(std::string_view name, const std::vector<std::string>& former_names = {});
  /// A copy, with a NUL after it.
  const char* keep(std::string_view text);
  /// Copies, with a null pointer after them. Null if there are none.
  const char* const* keep(const std::vector<std::string>& names);

 private:
  template <class Item>
  Item* allocate(std::size_t count);

  MemoryLimit limit_;
  std::size_t bytes_ = 0;
  std::vector<tw_value> stack_;
  std::array<std::byte, 4096> first_block_{};
  std::pmr::monotonic_buffer_resource memory_{first_block_.data(), first_block_.size()};
};

}  // namespace tickwire::detail
