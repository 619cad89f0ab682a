// What the two readers of a v1::Save share.
#pragma once

#include <cstdint>
#include <string_view>

#include "schema/wire/wire_schema.hpp"
#include "tickwire/v1/save.pb.h"

namespace tickwire::detail {

inline void require_consistent(bool holds) {
  if (!holds) throw Error("the save is corrupted: its parts do not agree");
}

/// Throws unless these are `count` values of a component of the save's own schema.
inline void require_components(const v1::Save::Values& values, int count, const WireSchema& saved) {
  require_consistent(values.type() < saved.types().size() && values.sizes_size() == count &&
                     saved.types()[values.type()].kind == TypeKind::component);
}

/// Calls `visit(position, message)` for each value.
template <class Visit>
void for_each_saved_value(const v1::Save::Values& values, MemoryLimit limit, const Visit& visit) {
  std::string_view messages = values.messages();
  for (int position = 0; position < values.sizes_size(); ++position) {
    const std::uint32_t size = values.sizes(position);
    require_consistent(size <= messages.size());
    limit.require(size <= limit.frame_bytes(), "a value");
    visit(position, messages.substr(0, size));
    messages.remove_prefix(size);
  }
  require_consistent(messages.empty());
}

}  // namespace tickwire::detail
