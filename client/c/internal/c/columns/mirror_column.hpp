#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "c/columns/lane_source.hpp"
#include "c/columns/row_layout.hpp"
#include "c/mirror/entity_index.hpp"
#include "c/mirror/standpoint.hpp"

namespace tickwire::detail {

/// The part that a label such as "Health" or "int:hp" names. Throws if its type is unknown.
Part component_named(const WireSchema& schema, std::string_view label);

/// A tw_column. It joins a component's lanes, those who inherit them, and the caller's struct.
class MirrorColumn {
 public:
  /// It refers to its mirror's `index` and `standpoint`.
  MirrorColumn(std::string component, RowLayout layout, bool smooth, const EntityIndex& index,
               const Standpoint& standpoint);

  bool is_smooth() const { return smooth_; }
  /// Starts from the mirror's state. Throws if its schema does not fit.
  void start();
  /// If a new schema does not fit, that is the error of each later read.
  void follow(const ShownTick& tick);

  std::size_t size();
  /// Each array can be null, and otherwise has room for `size` items.
  void read(tw_entity* ids, void* rows);
  /// The same for arrays of `capacity` items. The player's own row is the first, and what is left
  /// over is zero, as that row is if there is none. Throws if they are too small.
  void read_padded(tw_entity* ids, void* rows, std::size_t capacity);
  std::size_t row_size() const { return layout_.row_size(); }
  /// Returns false if the entity lacks the component.
  bool read(EntityId id, void* row);

 private:
  void require_sound() const;
  EntityId holder_of(EntityId id) const;
  const std::vector<EntityIndex::Heir>& heirs();
  void write(std::span<const EntityId> ids, const LaneRows& lanes, void* rows) const;
  [[noreturn]] void rethrow_with_name() const;

  std::string component_;
  RowLayout layout_;
  bool smooth_;
  const EntityIndex& index_;
  const Standpoint& standpoint_;
  std::optional<std::string> fault_;
  Part part_;
  // Null before the first tick, and with a fault.
  std::unique_ptr<LaneSource> lanes_;
  // Nothing after a tick that may have changed them.
  std::optional<std::vector<EntityIndex::Heir>> heirs_;
};

}  // namespace tickwire::detail
