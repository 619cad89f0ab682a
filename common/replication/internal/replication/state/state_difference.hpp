#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "replication/state/wire_state.hpp"

namespace tickwire::detail {

/// Whether the two have the same types under the same numbers. Their builds may differ.
bool same_types(const WireSchema& left, const WireSchema& right);

/// All that one entity shows.
struct ShownEntity {
  Key uid;
  /// In order.
  std::vector<PartValue> parts;

  /// Nothing if the state does not have it.
  static std::optional<ShownEntity> in(const WireState& state, EntityId id);

  friend bool operator==(const ShownEntity&, const ShownEntity&) = default;
};

/// Says where two states differ, by entity and field. Their types are matched by name.
class StateComparer {
 public:
  /// The names say which is which: `entity 5: Health.amount is 7 in the room and 9 in the mirror`.
  StateComparer(const WireSchema& left, std::string left_name, const WireSchema& right,
                std::string right_name);

  /// One line for each of the first `limit` differences, in the order of entities.
  std::vector<std::string> differences(const WireState& left, const WireState& right,
                                       std::size_t limit) const;
  /// Appends the same for one entity, which neither state need have.
  void compare_entity(const WireState& left, const WireState& right, EntityId id,
                      std::vector<std::string>& lines) const {
    compare_entity(ShownEntity::in(left, id), ShownEntity::in(right, id), id, lines);
  }
  void compare_entity(const std::optional<ShownEntity>& left,
                      const std::optional<ShownEntity>& right, EntityId id,
                      std::vector<std::string>& lines) const;

 private:
  WireSchema left_;
  WireSchema right_;
  std::string left_name_;
  std::string right_name_;
  bool same_types_;
};

}  // namespace tickwire::detail
