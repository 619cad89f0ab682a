#pragma once

#include "c/columns/lane_source.hpp"
#include "c/mirror/standpoint.hpp"

namespace tickwire::detail {

/// The lanes of the mirror's own tick. It keeps nothing, and reads the state's tables in place.
class NewestLanes final : public LaneSource {
 public:
  NewestLanes(const Standpoint& standpoint, Part part)
      : standpoint_(standpoint), part_(std::move(part)) {}

  void follow(const ShownTick&) override {}
  std::size_t size() const override;
  bool contains(EntityId id) const override;
  void each_block(const Visit& visit) override;
  LaneRows row(EntityId id) override;

 private:
  const Standpoint& standpoint_;
  Part part_;
};

}  // namespace tickwire::detail
